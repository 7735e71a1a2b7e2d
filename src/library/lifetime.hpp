#pragma once

// MPI, Kokkos and hypre inside someone else's program. Neither of the first two can start twice, so
// what flow3d has started runs until MPI or Kokkos is finalised, or the program exits. All solvers
// that are alive then end first.

#include <mpi.h>

#include <memory>

namespace flow3d::library {

/// Starts whatever is not running. Collective.
void start(MPI_Comm comm);

/// Keeps a solver's state alive until `release`, or until MPI or Kokkos is finalised.
void keep(const std::shared_ptr<void>& state);
void release(const void* state);

/// What ended the solvers, such as "MPI_Finalize"; null before that.
const char* ended_by();

}  // namespace flow3d::library
