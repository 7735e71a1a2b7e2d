#pragma once

#include "mesh/cartesian.hpp"

namespace flow3d {

/// Refuses, before anything is allocated, a mesh whose pieces would overflow a 32-bit index or
/// cannot fit in the nodes' memory. Collective.
void check_capacity(MPI_Comm comm, const CartesianGrid& grid, const Index3& split);

}  // namespace flow3d
