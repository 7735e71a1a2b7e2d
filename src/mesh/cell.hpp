#pragma once

// The shapes of cells. Each stands on a base of n corners, which go anticlockwise as seen from the
// top. A cone has one more node, its apex. A prism has n more, one above each corner.

#include "core/tensor.hpp"

namespace flow3d {

inline constexpr int most_corners = 11;
inline constexpr int no_node = -1;

/// The tetrahedron and the pyramid are cones, and the others are prisms.
enum class CellType : std::uint8_t {
  tetrahedron,
  pyramid,
  wedge,
  hexahedron,
  prism5,
  prism6,
  prism7,
  prism8,
  prism9,
  prism10,
  prism11
};

inline CellType cone_on(int corners) { return static_cast<CellType>(corners - 3); }
inline CellType prism_on(int corners) { return static_cast<CellType>(corners - 1); }

struct Cell {
  const int* nodes;
  CellType type;

  FLOW3D_PORTABLE bool is_cone() const { return type <= CellType::pyramid; }
  FLOW3D_PORTABLE int corners() const { return static_cast<int>(type) + (is_cone() ? 3 : 1); }
  FLOW3D_PORTABLE int faces() const { return corners() + (is_cone() ? 1 : 2); }
  FLOW3D_PORTABLE int above(int corner) const {
    return nodes[corners() + (is_cone() ? 0 : corner)];
  }

  int size() const { return is_cone() ? corners() + 1 : 2 * corners(); }
  const int* begin() const { return nodes; }
  const int* end() const { return nodes + size(); }
};

struct Polygon {
  int size = 0;
  Fixed<int, most_corners> nodes;

  /// An edge that has collapsed to one node counts once.
  FLOW3D_PORTABLE void add(int node) {
    if (size == 0 || (node != nodes[size - 1] && node != nodes[0])) nodes[size++] = node;
  }
  FLOW3D_PORTABLE bool is_face() const { return size >= 3; }

  const int* begin() const { return nodes.values; }
  const int* end() const { return nodes.values + size; }
};

/// The nodes of a face, anticlockwise as seen from outside. Face f < n rises from edge f of the
/// base, face n is the base and face n + 1 is the top. A face that the cell lacks has under 3
/// nodes.
FLOW3D_PORTABLE Polygon face_nodes(const Cell& cell, int face) {
  const int n = cell.corners();
  Polygon polygon;
  if (face < n) {
    const int next = face + 1 < n ? face + 1 : 0;
    polygon.add(cell.nodes[face]);
    polygon.add(cell.nodes[next]);
    polygon.add(cell.above(next));
    polygon.add(cell.above(face));
  } else if (face <= n + 1) {
    for (int k = 0; k < n; ++k) polygon.add(face == n ? cell.nodes[n - 1 - k] : cell.above(k));
  }
  return polygon;
}

/// The axis of a corner-point grid that a hexahedron's face lies across: 0 for i, 1 for j, 2 for k.
FLOW3D_PORTABLE int grid_axis_of(int face) { return face < 4 ? 1 - face % 2 : 2; }

struct Face {
  Vec3 centre;  ///< The mean of its nodes.
  Vec3 area;    ///< Its area times its unit normal.
};

/// The area is 1/2 sum x_a x x_a+1. The sums run from the least node towards the lesser of its two
/// neighbours, so that two cells get the same bits for a face that they share.
template <class Points>
FLOW3D_PORTABLE Face face_of(const Polygon& polygon, const Points& x) {
  const int n = polygon.size;
  const auto wrapped = [n](int k) { return k < n ? k : k - n; };
  int at = 0;
  for (int k = 1; k < n; ++k) at = polygon.nodes[k] < polygon.nodes[at] ? k : at;
  const bool forward = polygon.nodes[wrapped(at + 1)] < polygon.nodes[wrapped(at + n - 1)];

  const Vec3 origin = x[polygon.nodes[at]];
  Vec3 sum{}, twice_area{}, last{};
  for (int k = 1; k < n; ++k) {
    at = wrapped(at + (forward ? 1 : n - 1));
    const Vec3 next = x[polygon.nodes[at]] - origin;
    sum = sum + next;
    twice_area = twice_area + cross(last, next);
    last = next;
  }
  return {origin + (1.0 / n) * sum, (forward ? 0.5 : -0.5) * twice_area};
}

/// The centroid of the triangles between a face's centre and its edges.
inline Vec3 centroid_of(const Polygon& polygon, const Vec3* x) {
  const Face face = face_of(polygon, x);
  Vec3 moment{};
  for (int k = 0; k < polygon.size; ++k) {
    const Vec3 a = x[polygon.nodes[k]] - face.centre;
    const Vec3 b = x[polygon.nodes[(k + 1) % polygon.size]] - face.centre;
    moment = moment + dot(cross(a, b), face.area) / 6 * (a + b);
  }
  return face.centre + 1 / dot(face.area, face.area) * moment;
}

/// The area vector that points away from a cell's centre, even if the cell is not convex.
FLOW3D_PORTABLE Vec3 outward(const Face& face, const Vec3& centre) {
  return dot(face.centre - centre, face.area) < 0 ? -1 * face.area : face.area;
}

/// The mean of its nodes.
inline Vec3 centre_of(const Cell& cell, const Vec3* x) {
  Vec3 sum{};
  for (const int node : cell) sum = sum + (x[node] - x[cell.nodes[0]]);
  return x[cell.nodes[0]] + (1.0 / cell.size()) * sum;
}

/// The vectors between the centres of a hexahedron's opposite faces.
inline Tensor axes_of(const Cell& cell, const Vec3* x) {
  const auto edge = [&](int from, int to) {
    return 0.25 * (x[cell.nodes[to]] - x[cell.nodes[from]]);
  };
  return {edge(0, 1) + edge(3, 2) + edge(4, 5) + edge(7, 6),
          edge(0, 3) + edge(1, 2) + edge(4, 7) + edge(5, 6),
          edge(0, 4) + edge(1, 5) + edge(2, 6) + edge(3, 7)};
}

/// V = 1/3 sum (face centre - centre) . area, by the divergence theorem. That is exact for bilinear
/// faces, and for ends that are fans about their centres. It is negative for an inverted cell, and
/// 0 if it is lost in the rounding of its terms.
inline double volume_of(const Cell& cell, const Vec3* x) {
  const Vec3 centre = centre_of(cell, x);
  double sum = 0;
  double scale = 0;
  for (int f = 0; f < cell.faces(); ++f) {
    const Face face = face_of(face_nodes(cell, f), x);
    sum += dot(face.centre - centre, face.area);
    scale += length(face.centre - centre) * length(face.area);
  }
  return std::abs(sum) > 1e-12 * scale ? sum / 3 : 0;
}

}  // namespace flow3d
