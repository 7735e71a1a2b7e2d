#pragma once

// What the CUDA runtime can say about the GPU, without Kokkos.

#include <optional>
#include <string>

#include "runtime/limits.hpp"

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

/// What is given to the second stream from now on waits for what the first holds now.
void order_streams(void* first, void* second);

/// A copy to the host for a thread that Kokkos does not know.
void copy_from_gpu(const void* device, void* host, std::size_t bytes);

/// Why a launch was refused since the last call, or null.
const char* take_launch_error();

Limits gpu_limits();

/// Whether the GPU shares the host's memory. Its free memory then excludes the host's file cache.
bool gpu_is_integrated();

}  // namespace flow3d
