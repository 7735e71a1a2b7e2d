#pragma once

// What the CUDA runtime and MPI can say about the GPUs, without Kokkos.

#include <mpi.h>

#include <optional>
#include <string>

namespace flow3d {

/// Throws if the CUDA runtime does not start on this rank's GPU, where Kokkos would abort.
void check_cuda_runtime();

/// In bytes; 0 if CUDA could not start.
std::size_t free_gpu_memory();

/// The CUDA versions of the runtime and the driver.
std::string cuda_versions();

/// The GPU that this thread has selected or used, if any.
std::optional<int> current_gpu();

enum class Residence { host, gpu, other_gpu, managed };
Residence residence_of(const void* address);

/// Waits for all streams, and throws if any kernel has failed. `moment` goes into the message.
void wait_for_gpu(const std::string& moment);

/// Whether MPI itself confirms that it takes device buffers, and how we know.
struct GpuAwareness {
  bool confirmed = false;
  std::string evidence;
};

/// The same on all ranks. Device buffers can be turned off, but never forced. Collective.
GpuAwareness choose_halo_path(MPI_Comm comm);

}  // namespace flow3d
