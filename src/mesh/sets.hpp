#pragma once

// A cell or a face is in a set if all of its nodes are inside the set's shape. A tagged
// surface holds only the faces that its polygons cover.

#include <vector>

#include "case/specification.hpp"
#include "mesh/mesh.hpp"

namespace flow3d {

/// The owned cells or sides that a specification acts on, set by set. One may be in several sets.
struct Selection {
  std::vector<std::vector<int>> sets;
  GlobalIndex total = 0;  ///< Over all sets and all ranks.

  /// Each of them once, in ascending order.
  std::vector<int> merged() const;
};

/// The owned cells that are inside the shape and in one of the marked blocks.
std::vector<int> cells_inside(const Mesh& mesh, const Shape& shape,
                              const std::vector<bool>& blocks);

/// The sides that are inside the shape, of owned cells in those blocks. An inner face has two
/// sides.
std::vector<int> sides_inside(const Mesh& mesh, const Shape& shape,
                              const std::vector<bool>& blocks);

/// Warns of each empty set. `empty_sets` can silence that, or make it an error if all are empty.
/// Collective.
Selection select_cells(const Mesh& mesh, const Specification& entry, EmptySets empty_sets);
Selection select_sides(const Mesh& mesh, const Specification& entry, EmptySets empty_sets);

/// Such as "(0, 0, 0) to (10, 10, 2)".
std::string extent(const Vec3& lower, const Vec3& upper);

struct Place {
  bool found = false;
  int cell = -1;  ///< The local index on the rank that owns the cell; -1 on the others.
};

/// The cell of those blocks that holds each point, boundary included. Where several do, it is the
/// one with the least id, whatever the partition. Collective.
std::vector<Place> locate(const Mesh& mesh, const std::vector<Vec3>& points,
                          const std::vector<bool>& blocks);

/// Where the line from a to b passes through faces, as ascending shares of the way, between 0
/// and 1. Collective.
std::vector<double> crossings_of(const Mesh& mesh, const Vec3& a, const Vec3& b);

/// The centres of the outer faces that lie against another cell, on all ranks. Collective.
std::vector<Vec3> find_touching_faces(const Mesh& mesh);

}  // namespace flow3d
