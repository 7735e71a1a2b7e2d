#include "runtime/runtime.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <thread>

#include "core/config.hpp"
#include "core/error.hpp"
#include "core/host_loops.hpp"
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

/// The machine with this rank's card alone, and that card's number.
std::pair<doctor::Platform, int> choose_gpu(int rank_on_node) {
  doctor::Platform platform = doctor::this_platform();
  if (platform.cards.empty()) {
    throw Error(
        ExitStatus::machine,
        fmt::format("this flow3d is built for a GPU, but {}. The cpu and openmp builds need "
                    "none",
                    platform.trouble));
  }
  const int gpu = gpu_for_rank(rank_on_node, static_cast<int>(platform.cards.size()));
  platform.cards = {platform.cards[gpu]};
  return {platform, gpu};
}

std::string describe_processor() {
  if (config::has_gpu) return describe(this_machine.card);
  const int threads = device::concurrency();
  return fmt::format("CPU, {} thread{}", threads, threads == 1 ? "" : "s");
}

}  // namespace

Runtime::Runtime(LibraryCheck library_check) {
  const PlaceOnNode place = place_on_node();
  this_machine.ranks_on_node = place.ranks;
  int gpu = 0;
  collectively(MPI_COMM_WORLD, [&] {
    doctor::Platform platform;
    if (config::has_gpu) {
      std::tie(platform, gpu) = choose_gpu(place.rank);
      this_machine.card = platform.cards.front();
    }
    if (library_check == LibraryCheck::on) this_machine.self_check = check_self(platform);
  });
#if FLOW3D_HAS_CUDA
  collectively(MPI_COMM_WORLD, check_cuda_runtime);
  this_machine.gpu_aware_mpi = choose_halo_path(MPI_COMM_WORLD);
#endif
  const int threads = thread_count(place.ranks);
  set_host_threads(threads);
  device::start(gpu, threads);
  this_machine.hosts = gather(MPI_COMM_WORLD, host_name());
  this_machine.devices = gather(MPI_COMM_WORLD, describe_processor());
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
