#pragma once

// What the CUDA runtime and MPI can say about the GPUs before Kokkos starts.

#include <string>

namespace flow3d {

/// How many GPUs this process sees. With none, it throws and tells the possible causes apart.
int count_gpus();

/// Such as "NVIDIA H100 80GB HBM3 (9.0, 79 GiB, 0000:04:00.0)". The bus address identifies the card
/// on its node, whatever number CUDA_VISIBLE_DEVICES gives it.
std::string describe_gpu(int gpu);

/// The CUDA versions of the runtime and the driver.
std::string cuda_versions();

/// Whether MPI itself confirms that it takes device buffers, and how we know.
struct GpuAwareness {
  bool confirmed = false;
  std::string evidence;
};
GpuAwareness query_gpu_aware_mpi();

}  // namespace flow3d
