#include "flow/wells/well_index.hpp"

#include <vector>

namespace flow3d {
namespace {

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
  const double E_uu = dot(u, E * u);
  const double E_uv = dot(u, E * v);
  const double E_vv = dot(v, E * v);
  const double h = std::sqrt(determinant(E) / (E_uu * E_vv - E_uv * E_uv));

  const double K_uu = dot(u, k * u);
  const double K_vv = dot(v, k * v);
  const double mean_k = std::sqrt(dot(w, Vec3{k[1] * k[2], k[2] * k[0], k[0] * k[1]} * w));
  if (!(mean_k > 1e-12 * (K_uu + K_vv))) return {0, NAN};
  const double r_e = 0.28 * std::sqrt((K_vv * E_uu - 2 * dot(u, k * v) * E_uv + K_uu * E_vv) /
                                      (K_uu + K_vv + 2 * mean_k));
  return {2 * M_PI * mean_k * h / (std::log(r_e / radius) + skin), r_e, h};
}

namespace {

/// As Eclipse has it: the cell is a box with its horizontal widths and its net vertical thickness.
WellIndex along_grid_axis(const Tensor& axes, const WellRock& rock, int axis, double radius,
                          double skin) {
  const Vec3 k{rock.k[0] / rock.net_to_gross, rock.k[1] / rock.net_to_gross, rock.k[2]};
  const Vec3 size{std::hypot(axes[0][0], axes[0][1]), std::hypot(axes[1][0], axes[1][1]),
                  std::abs(axes[2][2]) * rock.net_to_gross};
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  if (!(k[u] > 0 && k[v] > 0)) return {0, NAN};
  const double r_e = 0.28 * std::sqrt(k[v] * size[u] * size[u] + k[u] * size[v] * size[v]) /
                     (std::sqrt(k[u]) + std::sqrt(k[v]));
  return {2 * M_PI * std::sqrt(k[u] * k[v]) * size[axis] / (std::log(r_e / radius) + skin), r_e,
          size[axis]};
}

}  // namespace

WellIndex whole_cell_index(const Mesh& mesh, int cell, const WellRock& rock, const Vec3& direction,
                           double radius, double skin) {
  if (!mesh.is_corner_point())
    return peaceman(mesh.cell(cell), mesh.nodes.data(), rock.k, direction, radius, skin);
  const Tensor axes = axes_of(mesh.cell(cell), mesh.nodes.data());
  const Vec3 shares = inverse(transpose(axes)) * direction;
  int nearest = 2;
  for (const int axis : {0, 1}) {
    if (length(shares[axis] * axes[axis]) > length(shares[nearest] * axes[nearest])) nearest = axis;
  }
  return along_grid_axis(axes, rock, nearest, radius, skin);
}

std::vector<WellIndex> projected_indices(const Mesh& mesh, int cell, const WellRock& rock,
                                         const Vec3& stretch, double radius, double skin) {
  if (mesh.types[cell] != CellType::hexahedron) {
    const WellIndex whole = whole_cell_index(mesh, cell, rock, stretch, radius, skin);
    return {{whole.length > 0 ? whole.value * length(stretch) / whole.length : 0, whole.radius}};
  }
  const Tensor axes = axes_of(mesh.cell(cell), mesh.nodes.data());
  const Vec3 shares = inverse(transpose(axes)) * stretch;
  std::vector<WellIndex> parts;
  for (int axis = 0; axis < 3; ++axis) {
    if (length(shares[axis] * axes[axis]) < 1e-3 * length(stretch)) continue;
    const WellIndex whole = whole_cell_index(mesh, cell, rock, axes[axis], radius, skin);
    parts.push_back({std::abs(shares[axis]) * whole.value, whole.radius});
  }
  return parts;
}

}  // namespace flow3d
