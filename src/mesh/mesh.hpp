#pragma once

// A mesh is a list of cells and a list of the connections between them. A box and a file both
// become one, and the discretisation treats them alike.

#include <memory>
#include <vector>

#include "mesh/cell_tree.hpp"
#include "mesh/connections.hpp"
#include "mesh/node_lists.hpp"
#include "sparse/halo.hpp"

namespace flow3d {

/// Cells and their nodes, on the host.
struct Cells {
  std::vector<Vec3> nodes;
  std::vector<std::vector<int>> node_sets;  ///< Of a mesh file or a radial mesh.

  // For each cell.
  std::vector<CellType> types;
  CellRows cell_nodes;
  std::vector<GlobalIndex> id;  ///< The user's numbering, whatever the partition.
  std::vector<int> block;
  std::vector<std::vector<double>> arrays;  ///< From a file: all components of each cell in turn.

  /// The size of a corner-point grid, whose permeabilities are along each cell's own i, j and k.
  Fixed<int, 3> grid_size{};

  bool is_corner_point() const { return grid_size[0] > 0; }

  Cell cell(std::size_t i) const { return {cell_nodes[i], types[i]}; }
};

/// One rank's part of a mesh. Cells have the halo's local indices, and only `block` and `centre`
/// include the ghosts. A side is a face as one cell sees it: face f of cell i is the side
/// i * most_faces() + f.
struct Mesh : Cells {
  std::shared_ptr<const Halo> halo;
  Connections connections;
  std::vector<double> volume;
  std::vector<Vec3> centre;
  CellTree tree;
  std::map<int, NodeLists> surfaces;  ///< The polygons of those node sets that are tagged surfaces.
  Vec3 lower{}, upper{};              ///< The corners of the box around all ranks' parts.

  int owned() const { return halo->owned(); }
  GlobalIndex total() const { return halo->distribution().total(); }
  MPI_Comm comm() const { return halo->distribution().comm; }

  int most_faces() const { return connections.across.width; }
  int sides() const { return owned() * most_faces(); }
  int cell_of(int side) const { return side / most_faces(); }
  Polygon polygon(int side) const { return face_nodes(cell(cell_of(side)), side % most_faces()); }
  Face face(int side) const { return face_of(polygon(side), nodes.data()); }
  int grid_axis(int face) const { return is_corner_point() ? grid_axis_of(face) : -1; }
  bool is_inner(int side) const { return connections.is_inner(cell_of(side), side % most_faces()); }

  /// The directions along which a cell's kx, ky and kz act.
  Tensor permeability_axes(int i) const {
    if (!is_corner_point()) return {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
    const Tensor axes = axes_of(cell(i), nodes.data());
    const Vec3 normal = unit(cross(axes[0], axes[1]));
    return {unit(axes[0]), cross(normal, unit(axes[0])), normal};
  }

  /// Calls visit(connection) for each connection of the owned cell i, in `across` or in `listed`.
  template <class Visit>
  void for_each_connection(int i, const Visit& visit) const {
    for (int f = 0; f < most_faces(); ++f) {
      const int j = connections.across[i][f];
      if (j != no_neighbour) visit(Connection{i, j, f, face(i * most_faces() + f)});
    }
    for (int k = connections.first_listed(i); k < connections.first_listed(i + 1); ++k)
      visit(connections.listed[k]);
  }
};

}  // namespace flow3d
