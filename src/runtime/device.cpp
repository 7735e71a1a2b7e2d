#include "runtime/device.hpp"

#include <KokkosKernels_config.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "core/config.hpp"
#include "runtime/failure.hpp"
#include "runtime/gpu.hpp"
#include "runtime/kernels.hpp"

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace flow3d {

Space::Space([[maybe_unused]] void* stream) {
#if FLOW3D_HAS_CUDA
  instance_ = std::make_shared<ExecutionSpace>(static_cast<cudaStream_t>(stream));
#endif
}

void Space::fence() const { flow3d::instance(*this).fence(); }

void Space::follow([[maybe_unused]] void* stream) const {
#if FLOW3D_HAS_CUDA
  order_streams(stream, flow3d::instance(*this).cuda_stream());
#endif
}

void Space::precede([[maybe_unused]] void* stream) const {
#if FLOW3D_HAS_CUDA
  order_streams(flow3d::instance(*this).cuda_stream(), stream);
#endif
}

}  // namespace flow3d

namespace flow3d::device {
namespace {

/// Smaller arrays are spared the call to the driver that asks for the free memory.
constexpr std::size_t smallest_checked_bytes = 1U << 20U;

bool ours_to_stop = false;
std::size_t bytes_in_use = 0;
std::size_t peak_bytes = 0;
std::size_t allocation_count = 0;
std::string innermost_phase = "start-up";

using HostBytes = Kokkos::View<char*, Kokkos::LayoutLeft, Kokkos::HostSpace, Unmanaged>;
using ConstHostBytes = HostBytes::const_type;

}  // namespace

void start(int gpu, [[maybe_unused]] int threads) {
  if (Kokkos::is_initialized()) return;
#ifdef KOKKOS_ENABLE_OPENMP
  if (threads > 0) omp_set_num_threads(threads);  // Kokkos and hypre both use this count.
#endif
  checked("Kokkos::initialize", [&] { compat::initialize(gpu); });
  ours_to_stop = true;
}

void stop() {
  if (ours_to_stop) Kokkos::finalize();
}

void before_stop(const std::function<void()>& work) {
  Kokkos::push_finalize_hook([work] {
    ours_to_stop = false;
    work();
  });
}

bool has_stopped() { return compat::is_finalized(); }

std::string backend() { return ExecutionSpace::name(); }

std::string kokkos_version() {
  return std::to_string(KOKKOS_VERSION / 10000) + "." + std::to_string(KOKKOS_VERSION / 100 % 100) +
         "." + std::to_string(KOKKOS_VERSION % 100);
}

std::string compiler() {
#if defined(__NVCC__)
  return "nvcc " + std::to_string(__CUDACC_VER_MAJOR__) + "." +
         std::to_string(__CUDACC_VER_MINOR__);
#elif defined(__CUDA__)
  return "Clang " + std::to_string(__clang_major__) + "." + std::to_string(__clang_minor__);
#else
  return "";
#endif
}

std::vector<std::string> vendor_libraries() {
  std::vector<std::string> names;
#ifdef KOKKOSKERNELS_ENABLE_TPL_CUBLAS
  names.emplace_back("cuBLAS");
#endif
#ifdef KOKKOSKERNELS_ENABLE_TPL_CUSPARSE
  names.emplace_back("cuSPARSE");
#endif
  return names;
}

// NOLINTNEXTLINE(readability-static-accessed-through-instance): static only before Kokkos 4
int concurrency() { return ExecutionSpace().concurrency(); }

void fence() { Kokkos::fence(); }

void fence_and_check([[maybe_unused]] const std::string& moment) {
#if FLOW3D_HAS_CUDA
  wait_for_gpu(moment);
#else
  fence();
#endif
}

void check_launches([[maybe_unused]] const std::string& label) {
#if FLOW3D_HAS_CUDA
  if (const char* reason = take_launch_error()) throw refused_launch(label, reason);
#endif
}

void clear_launch_error() {
#if FLOW3D_HAS_CUDA
  take_launch_error();
#endif
}

std::shared_ptr<void> allocate(const std::string& label, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  const auto request = [&] { return "'" + label + "' needs " + std::to_string(bytes) + " bytes"; };
  if (bytes >= smallest_checked_bytes) require_free_memory(bytes, request());
  void* memory = nullptr;
  try {
    memory = MemorySpace().allocate(label.c_str(), bytes);
  } catch (const std::exception&) {
    throw out_of_device_memory(request());
  }
  ++allocation_count;
  bytes_in_use += bytes;
  peak_bytes = std::max(peak_bytes, bytes_in_use);
  return {memory, [label, bytes](void* released) {
            MemorySpace().deallocate(label.c_str(), released, bytes);
            bytes_in_use -= bytes;
          }};
}

std::size_t memory_in_use() { return bytes_in_use; }

std::size_t peak_memory() { return peak_bytes; }

std::size_t allocations() { return allocation_count; }

void copy_in(const void* host, void* device, std::size_t bytes) {
  Kokkos::deep_copy(View<char>(static_cast<char*>(device), bytes),
                    ConstHostBytes(static_cast<const char*>(host), bytes));
}

void copy_out(const void* device, void* host, std::size_t bytes) {
  Kokkos::deep_copy(HostBytes(static_cast<char*>(host), bytes),
                    View<const char>(static_cast<const char*>(device), bytes));
}

void copy_within(const Space& space, const void* from, void* to, std::size_t bytes) {
  Kokkos::deep_copy(instance(space), View<char>(static_cast<char*>(to), bytes),
                    View<const char>(static_cast<const char*>(from), bytes));
}

Region::Region(const char* name, int number) {
  if (!Kokkos::Profiling::profileLibraryLoaded()) return;
  Kokkos::Profiling::pushRegion(number < 0 ? name : name + (" " + std::to_string(number)));
}

Region::~Region() { Kokkos::Profiling::popRegion(); }

Phase::Phase(const std::string& name, double& total_seconds)
    : region_(name.c_str()),
      outer_(std::exchange(innermost_phase, name)),
      total_seconds_(total_seconds) {}

Phase::~Phase() noexcept(false) {
  if (std::uncaught_exceptions() == 0) {
    fence_and_check("in flow3d's " + innermost_phase);
    innermost_phase = outer_;
  }
  total_seconds_ += stopwatch_.seconds();
}

const std::string& phase_name() { return innermost_phase; }

}  // namespace flow3d::device
