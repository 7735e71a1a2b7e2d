#pragma once

#include "deck/case.hpp"
#include "mesh/mesh.hpp"
#include "mesh/partition.hpp"

namespace flow3d {

Index3 cell_counts(const MeshInput& grid);

/// Each rank makes its own piece, and no more. A cell's id is i + nx (j + ny k). Collective.
Mesh make_cartesian_mesh(MPI_Comm comm, const MeshInput& grid, const Index3& split);

}  // namespace flow3d
