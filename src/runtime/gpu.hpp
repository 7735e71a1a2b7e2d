#pragma once

// What the CUDA runtime and MPI can say about the GPUs before Kokkos starts.

#include <mpi.h>

#include <string>

namespace flow3d {

/// Throws if the CUDA runtime does not start, where Kokkos would abort.
void check_cuda_runtime();

/// The CUDA versions of the runtime and the driver.
std::string cuda_versions();

/// Whether MPI itself confirms that it takes device buffers, and how we know.
struct GpuAwareness {
  bool confirmed = false;
  std::string evidence;
};

/// The same on all ranks. Device buffers can be turned off, but never forced. Collective.
GpuAwareness choose_halo_path(MPI_Comm comm);

}  // namespace flow3d
