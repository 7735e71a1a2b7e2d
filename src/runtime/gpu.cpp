#include "runtime/gpu.hpp"

#include <cuda_runtime_api.h>
#include <fmt/core.h>

#include <cstdlib>

#include "core/error.hpp"
#include "doctor/code.hpp"
#include "runtime/collective.hpp"

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace flow3d {
namespace {

std::string driver_version() {
  int version = 0;
  cudaDriverGetVersion(&version);
  return doctor::dotted(version);
}

GpuAwareness query_gpu_aware_mpi() {
  if (std::getenv("FLOW3D_HALOS_THROUGH_HOST") != nullptr) {
    return {false, "FLOW3D_HALOS_THROUGH_HOST is set"};
  }
#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
  const int answer = MPIX_Query_cuda_support();
  return {answer == 1, fmt::format("MPIX_Query_cuda_support() is {}", answer)};
#else
  return {false, "this MPI has no MPIX_Query_cuda_support()"};
#endif
}

}  // namespace

void check_cuda_runtime() {
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaSuccess) return;
  throw Error(
      ExitStatus::machine,
      fmt::format("CUDA {} does not start on this driver for CUDA {}: {}",
                  doctor::dotted(CUDART_VERSION), driver_version(), cudaGetErrorString(error)));
}

std::string cuda_versions() {
  int runtime = 0;
  cudaRuntimeGetVersion(&runtime);
  return fmt::format("{} (driver {})", doctor::dotted(runtime), driver_version());
}

GpuAwareness choose_halo_path(MPI_Comm comm) {
  GpuAwareness found = query_gpu_aware_mpi();
  const bool everywhere = global_min(comm, found.confirmed ? 1 : 0) == 1;
  if (found.confirmed && !everywhere) found = {false, "not every rank's MPI is GPU-aware"};
  return found;
}

}  // namespace flow3d
