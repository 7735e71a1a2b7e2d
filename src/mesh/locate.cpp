#include <algorithm>
#include <limits>

#include "core/host_loops.hpp"
#include "mesh/sets.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

/// The solid angle of the triangle abc as seen from the origin (Van Oosterom and Strackee, 1983).
double solid_angle(const Vec3& a, const Vec3& b, const Vec3& c) {
  const double A = length(a);
  const double B = length(b);
  const double C = length(c);
  return 2 *
         std::atan2(dot(a, cross(b, c)), A * B * C + dot(a, b) * C + dot(b, c) * A + dot(c, a) * B);
}

/// A cell's surface subtends 4 pi from within, and 0 from without. A warped face counts as a fan of
/// triangles about its centre, which leaves no gap between cells.
bool holds(const Mesh& mesh, int cell, Vec3 point) {
  point = point + 1e-7 * (mesh.centre[cell] - point);  // Points on the surface count as inside.
  double angle = 0;
  for (int f = 0; f < mesh.cell(cell).faces(); ++f) {
    const Polygon polygon = face_nodes(mesh.cell(cell), f);
    const Vec3 centre = face_of(polygon, mesh.nodes.data()).centre - point;
    const auto corner = [&](int k) { return mesh.nodes[polygon.nodes[k % polygon.size]] - point; };
    for (int k = 0; polygon.is_face() && k < polygon.size; ++k)
      angle += solid_angle(centre, corner(k), corner(k + 1));
  }
  return angle > 2 * M_PI;
}

/// visit(i) for each owned cell whose bounds meet the box.
template <class Visit>
void for_each_cell_near(const Mesh& mesh, const Box& box, const Visit& visit) {
  for (const int first : mesh.tree.runs_near(box)) {
    for (int i = first; i < std::min(first + CellTree::cells_per_run, mesh.owned()); ++i) {
      Box bounds = empty_box;
      for (const int node : mesh.cell(i)) extend(bounds, mesh.nodes[node]);
      if (may_touch(box, bounds)) visit(i);
    }
  }
}

/// The multiple of `along` that lies in the triangle abc, or else NaN.
double crossing_of(const Vec3& along, const Vec3& a, const Vec3& b, const Vec3& c) {
  constexpr double margin = 1e-9;
  const Vec3 normal = cross(b - a, c - a);
  const double whole = dot(along, normal);
  if (std::abs(whole) <= margin * length(along) * length(normal)) return NAN;
  const double least = std::min({dot(along, cross(a, b)) / whole, dot(along, cross(b, c)) / whole,
                                 dot(along, cross(c, a)) / whole});
  return least >= -margin ? dot(a, normal) / whole : NAN;
}

}  // namespace

std::vector<double> crossings_of(const Mesh& mesh, const Vec3& a, const Vec3& b) {
  constexpr double least_share = 1e-7;
  Box box{a, a};
  extend(box, b);
  std::vector<double> shares;
  for_each_cell_near(mesh, box, [&](int i) {
    for (int f = 0; f < mesh.cell(i).faces(); ++f) {
      const Polygon polygon = face_nodes(mesh.cell(i), f);
      const Vec3 centre = face_of(polygon, mesh.nodes.data()).centre - a;
      const auto corner = [&](int k) { return mesh.nodes[polygon.nodes[k % polygon.size]] - a; };
      for (int k = 0; polygon.is_face() && k < polygon.size; ++k) {
        const double share = crossing_of(b - a, centre, corner(k), corner(k + 1));
        if (least_share < share && share < 1 - least_share) shares.push_back(share);
      }
    }
  });
  shares = all_gather(mesh.comm(), shares).items;
  std::sort(shares.begin(), shares.end());
  const auto coincide = [](double first, double second) { return second - first < least_share; };
  shares.erase(std::unique(shares.begin(), shares.end(), coincide), shares.end());
  return shares;
}

// A point just outside such a face lies in a cell.
std::vector<Vec3> find_touching_faces(const Mesh& mesh) {
  struct Probe {
    Vec3 centre, outside;
  };
  std::vector<Probe> probes;
  for (int side = 0; side < mesh.sides(); ++side) {
    if (mesh.is_inner(side) || !mesh.polygon(side).is_face()) continue;
    const Face face = mesh.face(side);
    const Vec3 d = face.centre - mesh.centre[mesh.cell_of(side)];
    if (dot(face.area, face.area) > 0)
      probes.push_back({face.centre, face.centre + 0.02 * dot(d, face.area) /
                                                       dot(face.area, face.area) * face.area});
  }
  probes = all_gather(mesh.comm(), probes).items;
  std::vector<int> touches(probes.size());
  for_each_on_host(probes.size(), [&](std::size_t k) {
    const Vec3& x = probes[k].outside;
    for_each_cell_near(mesh, {x, x}, [&](int i) { touches[k] |= holds(mesh, i, x) ? 1 : 0; });
  });
  MPI_Allreduce(MPI_IN_PLACE, touches.data(), static_cast<int>(touches.size()), MPI_INT, MPI_MAX,
                mesh.comm());
  std::vector<Vec3> centres;
  for (std::size_t k = 0; k < probes.size(); ++k) {
    if (touches[k] != 0) centres.push_back(probes[k].centre);
  }
  return centres;
}

std::vector<Place> locate(const Mesh& mesh, const std::vector<Vec3>& points,
                          const std::vector<bool>& blocks) {
  if (points.empty()) return {};
  constexpr GlobalIndex none = std::numeric_limits<GlobalIndex>::max();
  const double margin = 1e-12 * (length(mesh.lower) + length(mesh.upper));  // For rounding.
  const Vec3 margins{margin, margin, margin};

  std::vector<Place> places(points.size());
  std::vector<GlobalIndex> least(points.size(), none);
  for_each_on_host(points.size(), [&](std::size_t k) {
    for_each_cell_near(mesh, {points[k] - margins, points[k] + margins}, [&](int i) {
      if (!blocks[mesh.block[i]] || mesh.id[i] >= least[k] || !holds(mesh, i, points[k])) return;
      places[k].cell = i;
      least[k] = mesh.id[i];
    });
  });

  MPI_Allreduce(MPI_IN_PLACE, least.data(), static_cast<int>(least.size()), MPI_INT64_T, MPI_MIN,
                mesh.comm());
  for (std::size_t k = 0; k < places.size(); ++k) {
    const bool own = places[k].cell >= 0 && mesh.id[places[k].cell] == least[k];
    places[k] = {least[k] != none, own ? places[k].cell : -1};
  }
  return places;
}

}  // namespace flow3d
