#pragma once

#include <memory>
#include <vector>

#include "core/vec3.hpp"
#include "sparse/halo.hpp"

namespace flow3d {

inline constexpr int nodes_per_cell = 8;
inline constexpr int faces_per_cell = 6;
inline constexpr int no_neighbour = -1;

/// A hexahedron's nodes, in VTK's order: around the bottom, then around the top.
using CellNodes = Fixed<int, nodes_per_cell>;

/// The cell behind each face, as a local index, or no_neighbour.
using CellNeighbours = Fixed<int, faces_per_cell>;

struct Face {
  Vec3 centre;  ///< The mean of its nodes.
  Vec3 area;    ///< Its area times a unit normal, which may point either way.
};

/// The area vector that leaves the cell with this centre.
FLOW3D_PORTABLE Vec3 outward(const Face& face, const Vec3& centre) {
  return dot(face.centre - centre, face.area) < 0 ? -1 * face.area : face.area;
}

/// Opposite faces go round in the same sense, so two cells get the same bits for one they share.
FLOW3D_PORTABLE Fixed<int, 4> face_nodes(const CellNodes& cell, int face) {
  constexpr Fixed<Fixed<int, 4>, faces_per_cell> corners{
      {{0, 3, 7, 4}, {1, 2, 6, 5}, {0, 1, 5, 4}, {3, 2, 6, 7}, {0, 1, 2, 3}, {4, 5, 6, 7}}};
  const Fixed<int, 4> at = corners[face];
  return {cell[at[0]], cell[at[1]], cell[at[2]], cell[at[3]]};
}

FLOW3D_PORTABLE Face face_of(const CellNodes& cell, int face, const Vec3* nodes) {
  const Fixed<int, 4> corners = face_nodes(cell, face);
  const Vec3& a = nodes[corners[0]];
  const Vec3& b = nodes[corners[1]];
  const Vec3& c = nodes[corners[2]];
  const Vec3& d = nodes[corners[3]];
  return {0.25 * ((a + c) + (b + d)), 0.5 * cross(c - a, d - b)};
}

/// A side is a face as one cell sees it. A rank numbers those of its cells in turn.
inline int cell_of(int side) { return side / faces_per_cell; }

/// One rank's part of a mesh, as a graph of cells and faces, on the host.
/// Cells have the halo's local indices.
struct Mesh {
  std::shared_ptr<const Halo> halo;
  std::vector<Vec3> nodes;
  Vec3 lower{}, upper{};  ///< The corners of the box around all ranks' parts.

  // Of the owned cells.
  std::vector<CellNodes> cell_nodes;
  std::vector<CellNeighbours> neighbours;
  std::vector<GlobalIndex> id;  ///< The user's numbering, whatever the partition.
  std::vector<double> volume;

  // Of the owned cells and the ghosts.
  std::vector<Vec3> centre;
  std::vector<int> block;

  int owned() const { return halo->owned(); }
  GlobalIndex total() const { return halo->distribution().total(); }
  MPI_Comm comm() const { return halo->distribution().comm; }

  int sides() const { return owned() * faces_per_cell; }
  Face face(int side) const {
    return face_of(cell_nodes[cell_of(side)], side % faces_per_cell, nodes.data());
  }
  bool is_inner(int side) const {
    return neighbours[cell_of(side)][side % faces_per_cell] != no_neighbour;
  }
};

}  // namespace flow3d
