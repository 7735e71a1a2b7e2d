#include "runtime/gpu.hpp"

#include <cuda_runtime_api.h>
#include <fmt/core.h>
#include <mpi.h>

#include <cstdlib>

#include "core/error.hpp"

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace flow3d {
namespace {

std::string dotted(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

int driver_version() {
  int version = 0;
  cudaDriverGetVersion(&version);
  return version;
}

std::string why_no_gpu(cudaError_t error) {
  // Without any driver the runtime also answers "insufficient driver", but with version 0.
  if (driver_version() == 0) return "no NVIDIA driver is installed";
  if (error == cudaErrorInsufficientDriver) {
    return fmt::format("the driver supports CUDA {} and the program needs {}",
                       dotted(driver_version()), dotted(CUDART_VERSION));
  }
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  return fmt::format("CUDA says '{}', with CUDA_VISIBLE_DEVICES {}", cudaGetErrorString(error),
                     visible != nullptr ? fmt::format("set to '{}'", visible) : "not set");
}

}  // namespace

int count_gpus() {
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaSuccess) return count;
  throw Error(ExitStatus::machine,
              fmt::format("this flow3d is built for a GPU, but {}. Run it where a GPU can be used, "
                          "or use the cpu or openmp build",
                          why_no_gpu(error)));
}

std::string describe_gpu(int gpu) {
  cudaDeviceProp card{};
  if (const cudaError_t error = cudaGetDeviceProperties(&card, gpu); error != cudaSuccess) {
    throw Error(ExitStatus::machine,
                fmt::format("GPU {} does not answer: {}", gpu, cudaGetErrorString(error)));
  }
  return fmt::format("{} ({}.{}, {} GiB, {:04x}:{:02x}:{:02x}.0)", card.name, card.major,
                     card.minor, card.totalGlobalMem >> 30U, card.pciDomainID, card.pciBusID,
                     card.pciDeviceID);
}

std::string cuda_versions() {
  int runtime = 0;
  cudaRuntimeGetVersion(&runtime);
  return fmt::format("{} (driver {})", dotted(runtime), dotted(driver_version()));
}

GpuAwareness query_gpu_aware_mpi() {
#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
  const int answer = MPIX_Query_cuda_support();
  return {answer == 1, fmt::format("MPIX_Query_cuda_support() is {}", answer)};
#else
  return {false, "this MPI has no MPIX_Query_cuda_support()"};
#endif
}

}  // namespace flow3d
