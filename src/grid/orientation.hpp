#pragma once

#include "grid/grid.hpp"

namespace flow3d {

/// Lists the nodes of cells so that their volumes are positive, where a negative one is only a
/// matter of their order: in a mirrored mesh, and in wedges, which VTK lists in either order. A
/// cell that is inverted against the others stays so. `is_upright` marks those that were given by
/// their faces, and so tell nothing of a mirror.
void turn_upright(UnstructuredGrid& grid, const std::vector<bool>& is_upright);

}  // namespace flow3d
