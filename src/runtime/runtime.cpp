#include "runtime/runtime.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <thread>

#include "core/config.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "runtime/collective.hpp"
#include "runtime/device.hpp"

namespace flow3d {
namespace {

Machine this_machine;
std::vector<std::function<void()>> shutdown_steps;

struct PlaceOnNode {
  int rank;
  int ranks;
};

PlaceOnNode place_on_node() {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  const PlaceOnNode place{rank_of(node), size_of(node)};
  MPI_Comm_free(&node);
  return place;
}

/// OMP_NUM_THREADS, or else the cores that this rank may use, up to its share of the node.
int thread_count(int ranks_on_node) {
  if (const char* wanted = std::getenv("OMP_NUM_THREADS")) return std::max(1, std::atoi(wanted));
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof(allowed), &allowed);
  const int share = static_cast<int>(std::thread::hardware_concurrency()) / ranks_on_node;
  return std::max(1, std::min(CPU_COUNT(&allowed), share));
}

std::string host_name() {
  std::array<char, MPI_MAX_PROCESSOR_NAME> name{};
  int length = 0;
  MPI_Get_processor_name(name.data(), &length);
  return name.data();
}

/// The same on all ranks. Device buffers can be turned off, but never forced.
[[maybe_unused]] GpuAwareness choose_halo_path(GpuAwareness found) {
  if (std::getenv("FLOW3D_HALOS_THROUGH_HOST") != nullptr) {
    found = {false, "FLOW3D_HALOS_THROUGH_HOST is set"};
  }
  const bool everywhere = global_min(MPI_COMM_WORLD, found.confirmed ? 1 : 0) == 1;
  if (found.confirmed && !everywhere) found = {false, "not every rank's MPI is GPU-aware"};
  return found;
}

}  // namespace

Runtime::Runtime() {
  const PlaceOnNode place = place_on_node();
  this_machine.ranks_on_node = place.ranks;
  int gpu = 0;
  std::string processor;
#if FLOW3D_HAS_CUDA
  collectively(MPI_COMM_WORLD, [&] {
    gpu = gpu_for_rank(place.rank, count_gpus());
    processor = describe_gpu(gpu);
  });
  this_machine.gpu_aware_mpi = choose_halo_path(query_gpu_aware_mpi());
#endif
  device::start(gpu, thread_count(place.ranks));
  if (!config::has_gpu) {
    const int threads = device::concurrency();
    processor = fmt::format("CPU, {} thread{}", threads, threads == 1 ? "" : "s");
  }
  this_machine.hosts = gather(MPI_COMM_WORLD, host_name());
  this_machine.devices = gather(MPI_COMM_WORLD, processor);
}

Runtime::~Runtime() {
  for (; !shutdown_steps.empty(); shutdown_steps.pop_back()) shutdown_steps.back()();
  device::stop();
}

const Machine& machine() { return this_machine; }

void at_shutdown(std::function<void()> stop) { shutdown_steps.push_back(std::move(stop)); }

std::string mpi_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  return excerpt(split(text.data(), ",\n").front());
}

}  // namespace flow3d
