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

  /// Before Open MPI 5, that answers how the library was built, and not how it runs.
  bool query_is_constant = false;
  std::optional<bool> switched_on;  ///< Its setting opal_cuda_support.
  bool ucx_lacks_cuda = false;      ///< UCX carries its messages, and has no CUDA module.
};

GpuAwareness weigh(const MpiClaims& claims);

/// A Boolean setting of the running MPI, read through its tool interface.
std::optional<bool> mpi_switch(const char* name);

/// The same on all ranks. Device buffers can be turned off, but never forced. Collective.
GpuAwareness choose_halo_path(MPI_Comm comm);

}  // namespace flow3d
