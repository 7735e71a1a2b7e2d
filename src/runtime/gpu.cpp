#include "runtime/gpu.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include "doctor/code.hpp"
#include "runtime/failure.hpp"
#include "runtime/runtime.hpp"

namespace flow3d {
namespace {

std::string driver_version() {
  int version = 0;
  cudaDriverGetVersion(&version);
  return doctor::dotted(version);
}

int attribute(cudaDeviceAttr which) {
  int value = 0;
  cudaDeviceGetAttribute(&value, which, machine().gpu);
  return value;
}

void check_selected_gpu(const std::string& moment) {
  int selected = 0;
  if (cudaGetDevice(&selected) == cudaSuccess && selected != machine().gpu) {
    throw bad_input(fmt::format("{}, GPU {} is selected, but flow3d runs on GPU {}; select that",
                                moment, selected, machine().gpu));
  }
}

}  // namespace

void check_cuda_runtime() {
  int count = 0;
  cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaSuccess) error = cudaSetDevice(machine().gpu);
  if (error == cudaSuccess) error = cudaFree(nullptr);  // Makes the context.
  if (error == cudaSuccess) return;
  if (error == cudaErrorMemoryAllocation)
    throw out_of_device_memory("CUDA needs several hundred MB to start");
  throw Error(
      ExitStatus::machine,
      fmt::format("CUDA {} does not start on this driver for CUDA {}: {}",
                  doctor::dotted(CUDART_VERSION), driver_version(), cudaGetErrorString(error)));
}

std::size_t free_gpu_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  cudaMemGetInfo(&free, &total);
  return free;
}

std::string cuda_versions() {
  int runtime = 0;
  cudaRuntimeGetVersion(&runtime);
  return fmt::format("{} (driver {})", doctor::dotted(runtime), driver_version());
}

// cudaGetDevice answers 0 even if none is selected, so this asks the driver, which is not linked.
std::optional<int> current_gpu() {
  using GetDevice = int (*)(int*);
  const auto of_context = reinterpret_cast<GetDevice>(dlsym(RTLD_DEFAULT, "cuCtxGetDevice"));
  int gpu = 0;
  if (of_context == nullptr || of_context(&gpu) != 0) return std::nullopt;
  return gpu;
}

Residence residence_of(const void* address) {
  cudaPointerAttributes attributes{};
  cudaPointerGetAttributes(&attributes, address);
  if (attributes.type == cudaMemoryTypeManaged) return Residence::managed;
  if (attributes.type != cudaMemoryTypeDevice) return Residence::host;
  return attributes.device == machine().gpu ? Residence::gpu : Residence::other_gpu;
}

void wait_for_gpu(const std::string& moment) {
  check_selected_gpu(moment);
  if (const cudaError_t error = cudaDeviceSynchronize(); error != cudaSuccess) {
    throw Error(ExitStatus::machine,
                fmt::format("a kernel failed {}: {}", moment, cudaGetErrorString(error)));
  }
}

void order_streams(void* first, void* second) {
  check_selected_gpu("on the given stream");
  if (first == second) return;
  static cudaEvent_t event = nullptr;  // A wait refers to the last recording, so one serves all.
  cudaError_t error = cudaSuccess;
  if (event == nullptr) error = cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  if (error == cudaSuccess) error = cudaEventRecord(event, static_cast<cudaStream_t>(first));
  if (error == cudaSuccess) error = cudaStreamWaitEvent(static_cast<cudaStream_t>(second), event);
  if (error != cudaSuccess) {
    throw Error(ExitStatus::machine,
                fmt::format("the given stream cannot be used: {}", cudaGetErrorString(error)));
  }
}

void copy_from_gpu(const void* device, void* host, std::size_t bytes) {
  cudaError_t error = cudaSetDevice(machine().gpu);
  if (error == cudaSuccess) error = cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost);
  if (error != cudaSuccess) throw Error(ExitStatus::machine, cudaGetErrorString(error));
}

const char* take_launch_error() {
  const cudaError_t error = cudaGetLastError();
  // A GPU-aware MPI may leave the harmless cudaErrorPeerAccessAlreadyEnabled behind.
  if (error == cudaSuccess || error == cudaErrorPeerAccessAlreadyEnabled) return nullptr;
  return cudaGetErrorString(error);
}

Limits gpu_limits() {
  return {attribute(cudaDevAttrMaxThreadsPerBlock), attribute(cudaDevAttrMaxRegistersPerBlock),
          attribute(cudaDevAttrMaxSharedMemoryPerBlock),
          attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio)};
}

bool gpu_is_integrated() { return attribute(cudaDevAttrIntegrated) != 0; }

}  // namespace flow3d
