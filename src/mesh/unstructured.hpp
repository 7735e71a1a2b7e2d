#pragma once

#include "mesh/mesh.hpp"

namespace flow3d {

/// Slabs are equal stretches of the cells' order. They need no partitioner, but cut more faces.
enum class Partitioner { slabs, metis };

/// Gives all ranks the outline of rank 0's grid. Collective.
void share_outline(MPI_Comm comm, GridOutline& outline);

/// Rank 0 checks, connects, renumbers and splits its grid, and each rank gets its own cells and no
/// more. The others pass a grid with only its outline. Collective.
Mesh make_unstructured_mesh(MPI_Comm comm, const UnstructuredGrid& grid, Partitioner partitioner);

}  // namespace flow3d
