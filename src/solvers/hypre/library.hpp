#pragma once

// hypre's global state: its start, its end, its memory and its error flag.

#include <mpi.h>

#include <string>

namespace flow3d::hypre {

/// Starts hypre on the device, unless it is running. It stops with the Runtime, before Kokkos.
void start();

/// With its index widths and its precision.
std::string version();

/// Frees pooled memory that the last setup had no use for.
void trim_pool();

/// Waits for hypre's kernels. Then reads and clears its error flag, which would otherwise stay set
/// and fail later calls. True if any rank had an error other than missing a tolerance. Collective.
bool failed(MPI_Comm comm);

/// The same, where no matrix should make hypre fail.
void check(MPI_Comm comm, const std::string& task);

}  // namespace flow3d::hypre
