#pragma once

// Whether MPI can be given device pointers. One that cannot crashes on them.

#include <mpi.h>

#include <optional>
#include <string>

namespace flow3d {

/// Whether MPI itself confirms that it takes device buffers, and how we know.
struct GpuAwareness {
  bool confirmed = false;
  std::string evidence;
};

/// What this rank's MPI says of itself.
struct MpiClaims {
  std::optional<int> query;  ///< MPIX_Query_cuda_support(), if there is one.

  /// Before Open MPI 5, the query tells how the library was built, not how it is configured to run.
  bool query_is_constant = false;
  std::optional<bool> switched_on;  ///< Its setting opal_cuda_support.
  bool ucx_lacks_cuda = false;      ///< UCX carries its messages, and has no CUDA module.
};

GpuAwareness judge_gpu_awareness(const MpiClaims& claims);

/// A Boolean setting of the running MPI, read through its tool interface.
std::optional<bool> mpi_switch(const char* name);

/// Decides, for all ranks alike, whether halos pass device buffers to MPI. The environment can turn
/// that off, but not force it on. Collective.
GpuAwareness choose_halo_path(MPI_Comm comm);

}  // namespace flow3d
