#pragma once

#include <memory>
#include <vector>

#include "grid/node_lists.hpp"
#include "mesh/cell_tree.hpp"
#include "sparse/halo.hpp"

namespace flow3d {

/// One rank's part of a mesh, as a graph of cells and faces, on the host.
/// Cells have the halo's local indices. A side is a face as one cell sees it, and is numbered by
/// its place in `neighbours`.
struct Mesh {
  std::shared_ptr<const Halo> halo;
  std::vector<Vec3> nodes;
  std::vector<std::vector<int>> node_sets;  ///< From a mesh file.
  std::map<int, NodeLists> surfaces;  ///< The polygons of those sets that are tagged surfaces.
  Vec3 lower{}, upper{};              ///< The corners of the box around all ranks' parts.

  // Of the owned cells.
  CellRows cell_nodes;
  CellTree tree;
  CellRows neighbours;          ///< The cell behind each face, or no_neighbour.
  std::vector<GlobalIndex> id;  ///< The user's numbering, whatever the partition.
  std::vector<double> volume;
  std::vector<std::vector<double>> arrays;  ///< From a mesh file.

  // Of the owned cells and the ghosts.
  std::vector<Vec3> centre;
  std::vector<int> block;

  int owned() const { return halo->owned(); }
  GlobalIndex total() const { return halo->distribution().total(); }
  MPI_Comm comm() const { return halo->distribution().comm; }

  Cell cell(int i) const { return cell_in(cell_nodes[i], cell_nodes.width); }

  int sides() const { return owned() * neighbours.width; }
  int cell_of(int side) const { return side / neighbours.width; }
  Polygon polygon(int side) const {
    return face_nodes(cell(cell_of(side)), side % neighbours.width);
  }
  Face face(int side) const { return face_of(polygon(side), nodes.data()); }
  bool is_inner(int side) const { return neighbours.values[side] != no_neighbour; }
};

}  // namespace flow3d
