#pragma once

// Between the steps that turn a grid into a mesh.

#include "mesh/corner_point/grid.hpp"

namespace flow3d::corner_point {

/// In place of a cell's number in the mesh.
inline constexpr int inactive = -1;
inline constexpr int too_small = -2;  ///< For MINPV.

/// A hexahedron's nodes as steps along i, j and k. Mirroring j keeps a left-handed grid upright.
inline Index3 step_to(int node, bool is_mirrored) {
  const int j = node % 4 / 2;
  return {(node + 1) % 4 / 2, is_mirrored ? 1 - j : j, node < 4 ? 1 : 0};
}

/// Its face on that side of an axis.
inline int face_on(int axis, int side, bool is_mirrored) {
  if (axis == 1) return (side == 1) != is_mirrored ? 2 : 0;
  return axis == 0 ? 3 - 2 * side : 5 - side;
}

/// Gives the mesh its connections. `numbers` has each cell of the grid.
void connect_cells(const Grid& grid, const std::vector<int>& numbers, bool is_mirrored,
                   WholeMesh& mesh);

}  // namespace flow3d::corner_point
