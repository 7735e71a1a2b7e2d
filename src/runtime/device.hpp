#pragma once

// The device is wherever Kokkos runs kernels: the GPU in a GPU build, and otherwise the CPU.
// This header is what plain C++ sees of it; files with kernels include runtime/kernels.hpp.

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/config.hpp"
#include "core/stopwatch.hpp"

namespace flow3d {

/// An instance of Kokkos' execution space, in a form that plain C++ can pass on. Kernels on one
/// instance run in order. A matrix carries the instance on which all work with it runs.
class Space {
 public:
  /// Kokkos' default instance.
  Space() = default;

  /// On a GPU, the caller's stream, which must outlive this. With Kokkos before 4.2 it must be a
  /// blocking stream, since parts of Kokkos then use the default one.
  explicit Space(void* stream);

  /// Waits for its kernels.
  void fence() const;

  /// Its later kernels wait for what a CUDA stream holds now, or the other way round. The host
  /// waits for neither.
  void follow(void* stream) const;
  void precede(void* stream) const;

  /// A Kokkos::DefaultExecutionSpace, or null for the default one.
  const void* instance() const { return instance_.get(); }

  /// Some kernels have a second form that is tuned for a GPU. The tests run both on any device.
  bool gpu_kernels = config::has_gpu;

  /// Whether a CPU may use vector instructions that not all of its family have.
  bool wide_vectors = true;

 private:
  std::shared_ptr<void> instance_;
};

}  // namespace flow3d

namespace flow3d::device {

/// Starts Kokkos on the GPU of that number or, without a GPU, on that many threads at most.
/// With 0 threads, OpenMP's setting stays. A Kokkos that is running already is neither started
/// nor stopped.
void start(int gpu, int threads);
void stop();

/// Registers work to run just before Kokkos is finalised, whether by flow3d or by the application.
void before_stop(const std::function<void()>& work);
bool has_stopped();

/// Kokkos' name for its back end, such as "Cuda".
std::string backend();
std::string kokkos_version();

/// The compiler of the GPU's code; empty in a CPU build.
std::string compiler();

/// The libraries, such as cuSPARSE, that Kokkos Kernels calls in place of its own kernels.
std::vector<std::string> vendor_libraries();
int concurrency();

/// Waits for all kernels, other libraries' included.
void fence();

/// Like fence(), but throws if a kernel has failed. `moment` says when, for the message.
void fence_and_check(const std::string& moment);

/// Throws if a kernel launch has failed since the last call of this or of clear_launch_error.
void check_launches(const std::string& label);
void clear_launch_error();

/// Allocates uninitialised device memory. The label appears in profiles and in error messages.
std::shared_ptr<void> allocate(const std::string& label, std::size_t bytes);

/// The bytes now allocated through `allocate`, and their peak.
std::size_t memory_in_use();
std::size_t peak_memory();

/// How often `allocate` has been called.
std::size_t allocations();

void copy_in(const void* host, void* device, std::size_t bytes);
void copy_out(const void* device, void* host, std::size_t bytes);
void copy_within(const Space& space, const void* from, void* to, std::size_t bytes);

/// A region in a Kokkos profile, for as long as this lives. A number, such as a level's, is
/// appended to the name. Without a profiler it costs next to nothing.
class Region {
 public:
  explicit Region(const char* name, int number = -1);
  ~Region();
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
};

/// A region whose time is added to a total. At its end it waits for its kernels, and throws if one
/// has failed.
class Phase {
 public:
  Phase(const std::string& name, double& total_seconds);
  ~Phase() noexcept(false);
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;

 private:
  Region region_;
  std::string outer_;
  double& total_seconds_;
  Stopwatch stopwatch_;
};

/// The name of the innermost Phase, or of the one that an exception has just left.
const std::string& phase_name();

}  // namespace flow3d::device
