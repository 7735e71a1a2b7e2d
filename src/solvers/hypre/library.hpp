#pragma once

// hypre's global state: its start, its end, its memory and its error flag.

#include <mpi.h>

#include <functional>
#include <string>

#include "core/config.hpp"

namespace flow3d::hypre {

/// Starts hypre on the device, unless it is running. If started here, it stops with the Runtime,
/// before Kokkos.
void start();

/// Sets hypre's global state for flow3d within a scope. An application that also uses hypre gets
/// back its memory location, execution policy and error flag at the end of the scope.
class ScopedState {
 public:
#if FLOW3D_HAS_HYPRE
  ScopedState();
  ~ScopedState();
  ScopedState(const ScopedState&) = delete;
  ScopedState& operator=(const ScopedState&) = delete;

 private:
  std::function<void()> restore_;
#else
  ScopedState() {}  // NOLINT(modernize-use-equals-default): so that one does not count as unused
#endif
};

/// hypre's release, index widths and precision.
std::string version();

/// Refuses a matrix with so many entries on a rank that BoomerAMG's products might overflow hypre's
/// count of them. Collective.
void check_headroom(MPI_Comm comm, std::size_t entries);

/// Frees pooled memory that the last setup had no use for.
void trim_pool();

/// Waits for hypre's kernels. Then reads and clears its error flag, which would otherwise stay set
/// and fail later calls. True if any rank had an error other than missing a tolerance. Collective.
bool failed(MPI_Comm comm);

/// Like failed(), but throws. For calls that should succeed with any matrix.
void check(MPI_Comm comm, const std::string& task);

}  // namespace flow3d::hypre
