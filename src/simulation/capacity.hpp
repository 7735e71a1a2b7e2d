#pragma once

#include "mesh/box.hpp"
#include "solvers/settings.hpp"

namespace flow3d {

/// Refuses, before anything is allocated, a mesh whose pieces would overflow a 32-bit index or
/// cannot fit in the nodes' memory. Collective.
void check_capacity(MPI_Comm comm, const MeshInput& spec, const Index3& split);

/// Refuses, before its arrays are made, a run that cannot fit in the GPUs' free memory. Collective.
void check_gpu_memory(const Mesh& mesh, const SolverSettings& settings);

/// Logs an estimate of the memory that the rank with the most cells needs. Collective.
void log_memory(const Mesh& mesh, const Case& input, const SolverSettings& settings);

}  // namespace flow3d
