#include "flow/wells/completion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <vector>

#include "mesh/sets.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

/// A symmetric tensor, by its rows.
using Tensor = std::array<Vec3, 3>;

double product(const Vec3& a, const Tensor& M, const Vec3& b) {
  return dot(a, {dot(M[0], b), dot(M[1], b), dot(M[2], b)});
}

Vec3 unit(const Vec3& a) { return 1 / length(a) * a; }

/// 12 times the covariance of the cell's points, which for a box has the squares of its edges. It
/// is summed over the tetrahedra between the centre, a face's centre and one of its edges.
Tensor squared_extent(const Cell& cell, const Vec3* x) {
  const Vec3 centre = centre_of(cell, x);
  double volume = 0;
  Vec3 first{};
  Tensor second{};
  for (int f = 0; f < cell.faces(); ++f) {
    const Polygon polygon = face_nodes(cell, f);
    const Vec3 a = face_of(polygon, x).centre - centre;
    for (int k = 0; polygon.is_face() && k < polygon.size; ++k) {
      const Vec3 b = x[polygon.nodes[k]] - centre;
      const Vec3 c = x[polygon.nodes[(k + 1) % polygon.size]] - centre;
      const double V = dot(a, cross(b, c)) / 6;
      volume += V;
      first = first + V / 4 * (a + b + c);
      for (const Vec3& v : {a, b, c, a + b + c}) {
        for (int row = 0; row < 3; ++row) second[row] = second[row] + V / 20 * v[row] * v;
      }
    }
  }
  const Vec3 mean = 1 / volume * first;
  for (int row = 0; row < 3; ++row) second[row] = 12 / volume * second[row] - 12 * mean[row] * mean;
  return second;
}

/// The axis of the cell that is nearest to `direction`. A hexahedron has three, which join opposite
/// faces. Other prisms have their own axis and every direction in the plane of their base. For a
/// tetrahedron or a pyramid, `direction` itself is used. Ties go to the first axis.
Vec3 nearest_axis(const Cell& cell, const Vec3* x, const Vec3& direction) {
  if (cell.is_cone()) return unit(direction);
  const int n = cell.corners();
  const auto corner = [&](int k) { return x[cell.nodes[k % n]] + x[cell.above(k % n)]; };
  Vec3 upright{};
  Vec3 normal{};
  for (int k = 0; k < n; ++k) {
    upright = upright + (x[cell.above(k)] - x[cell.nodes[k]]);
    normal = normal + cross(corner(k) - corner(0), corner(k + 1) - corner(0));
  }
  std::vector<Vec3> axes{direction - dot(direction, normal) / dot(upright, normal) * upright};
  if (n == 4) {
    axes = {(corner(1) - corner(0)) + (corner(2) - corner(3)),
            (corner(3) - corner(0)) + (corner(2) - corner(1))};
  }
  axes.push_back(upright);

  Vec3 nearest{};
  for (const Vec3& axis : axes) {
    if (length(axis) <= 1e-9 * length(direction) && n != 4) continue;
    if (std::abs(dot(unit(axis), direction)) > (1 + 1e-9) * std::abs(dot(nearest, direction)))
      nearest = unit(axis);
  }
  return nearest;
}

}  // namespace

// With E and K the extent and the permeability across the well, and k = sqrt(det K):
//
//     WI = 2 pi k h / (ln(r_e / r) + skin),     r_e = 0.28 sqrt(tr(adj(K) E) / (tr K + 2 k)).
WellIndex peaceman(const Cell& cell, const Vec3* nodes, const Vec3& k, const Vec3& direction,
                   double radius, double skin) {
  const Vec3 w = nearest_axis(cell, nodes, direction);
  const Vec3 u = unit(cross(w, std::abs(w[0]) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
  const Vec3 v = cross(w, u);
  const Tensor E = squared_extent(cell, nodes);
  const double E_uu = product(u, E, u);
  const double E_uv = product(u, E, v);
  const double E_vv = product(v, E, v);
  const double h = std::sqrt(dot(E[0], cross(E[1], E[2])) / (E_uu * E_vv - E_uv * E_uv));

  const double K_uu = dot(u, k * u);
  const double K_vv = dot(v, k * v);
  const double mean_k = std::sqrt(dot(w, Vec3{k[1] * k[2], k[2] * k[0], k[0] * k[1]} * w));
  if (!(mean_k > 1e-12 * (K_uu + K_vv))) return {0, NAN};
  const double r_e = 0.28 * std::sqrt((K_vv * E_uu - 2 * dot(u, k * v) * E_uv + K_uu * E_vv) /
                                      (K_uu + K_vv + 2 * mean_k));
  return {2 * M_PI * mean_k * h / (std::log(r_e / radius) + skin), r_e};
}

namespace {

std::string in_words(const Well& well, const Perforation& perforation) {
  return fmt::format("the perforation '{}' of '{}', at ({:g}),", perforation.name, well.name,
                     fmt::join(perforation.point.values, ", "));
}

Error not_found(const Mesh& mesh, const Case& input, const Well& well,
                const Perforation& perforation) {
  const std::vector<bool> all(input.region_of_block.size(), true);
  const std::string problem =
      locate(mesh, {perforation.point}, all).front().found
          ? "is in a region that is not among the solver's targetRegions"
          : "is outside the mesh, which spans " + extent(mesh.lower, mesh.upper);
  return bad_input(perforation.where,
                   fmt::format("{} {}; change its distanceFromHead, or move the well",
                               in_words(well, perforation), problem));
}

double index_of(const Well& well, const Perforation& perforation, const Mesh& mesh, int cell,
                const Vec3& k) {
  if (perforation.index >= 0) return perforation.index;
  const Vec3 direction = well.nodes[perforation.element + 1] - well.nodes[perforation.element];
  const WellIndex index =
      peaceman(mesh.cell(cell), mesh.nodes.data(), k, direction, well.radius, perforation.skin);
  std::string problem;
  if (!std::isfinite(index.radius)) {
    problem = "is in a cell without permeability across the well";
  } else if (index.radius < well.radius) {
    problem =
        fmt::format("is in a cell whose equivalent radius, {:g} m, is below the well's, {:g} m",
                    index.radius, well.radius);
  } else if (!(index.value > 0 && std::isfinite(index.value))) {
    problem =
        fmt::format("has a skinFactor that leaves no positive well index: it must exceed {:g}",
                    -std::log(index.radius / well.radius));
  } else {
    return index.value;
  }
  throw bad_input(perforation.where, fmt::format("{} {}; change that, or give its transmissibility",
                                                 in_words(well, perforation), problem));
}

}  // namespace

std::vector<Completion> complete_wells(const Mesh& mesh, const InitialFields& fields,
                                       const Case& input) {
  std::vector<std::pair<int, const Perforation*>> perforations;
  std::vector<Vec3> points;
  for (std::size_t w = 0; w < input.wells.size(); ++w) {
    for (const Perforation& perforation : input.wells[w].perforations) {
      perforations.emplace_back(w, &perforation);
      points.push_back(perforation.point);
    }
  }
  const std::vector<Place> places = locate(mesh, points, simulated_blocks(input));

  struct Numbered {
    std::size_t number;
    Completion completion;
  };
  for (std::size_t k = 0; k < places.size(); ++k) {
    if (!places[k].found)
      throw not_found(mesh, input, input.wells[perforations[k].first], *perforations[k].second);
  }
  std::vector<Numbered> own;
  collectively(mesh.comm(), [&] {
    for (std::size_t k = 0; k < places.size(); ++k) {
      const int i = places[k].cell;
      if (i < 0) continue;
      const auto [well, perforation] = perforations[k];
      const int region = input.region_of_block[mesh.block[i]];
      const Vec3 K = permeability_of(input.regions[region].material, fields, i, fields.pressure[i]);
      const double index = index_of(input.wells[well], *perforation, mesh, i, K);
      own.push_back({k, {well, mesh.halo->to_global(i), mesh.id[i], region, index}});
    }
  });

  std::vector<Completion> completions(places.size());
  for (const Numbered& each : all_gather(mesh.comm(), own).items)
    completions[each.number] = each.completion;

  // Peaceman's index is that of the whole cell, however many of a well's perforations are in it.
  std::map<std::pair<int, GlobalIndex>, std::vector<double*>> sharing;
  for (std::size_t k = 0; k < completions.size(); ++k) {
    Completion& each = completions[k];
    if (perforations[k].second->index < 0) sharing[{each.well, each.id}].push_back(&each.index);
  }
  for (const auto& [cell, indices] : sharing) {
    for (double* index : indices) *index /= static_cast<double>(indices.size());
  }
  return completions;
}

}  // namespace flow3d
