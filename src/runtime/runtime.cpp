#include "runtime/runtime.hpp"

#include <fmt/format.h>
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

/// OMP_NUM_THREADS, or else the cores that this rank may use, up to its share of the node.
int thread_count(int ranks_on_node) {
  if (const char* wanted = std::getenv("OMP_NUM_THREADS"))
    return std::max(1, static_cast<int>(std::strtol(wanted, nullptr, 10)));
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

/// Selects this rank's GPU, and returns the platform with only that card listed.
doctor::Platform choose_gpu([[maybe_unused]] int rank_on_node) {
  doctor::Platform platform;
#if FLOW3D_HAS_CUDA
  platform = doctor::this_platform();
  if (platform.cards.empty()) {
    throw Error(
        ExitStatus::machine,
        fmt::format("this flow3d is built for a GPU, but {}. The cpu and openmp builds need none",
                    platform.trouble));
  }
  this_machine.gpu =
      current_gpu().value_or(gpu_for_rank(rank_on_node, static_cast<int>(platform.cards.size())));
  this_machine.card = platform.cards[this_machine.gpu];
  platform.cards = {this_machine.card};
#endif
  return platform;
}

void check_gpu([[maybe_unused]] MPI_Comm comm, [[maybe_unused]] Checks checks) {
#if FLOW3D_HAS_CUDA
  const std::size_t card = std::hash<std::string>()(host_name() + this_machine.card.bus_address);
  const std::vector<std::size_t> cards = all_gather(comm, std::vector{card}).items;
  this_machine.ranks_on_gpu = static_cast<int>(std::count(cards.begin(), cards.end(), card));
  collectively(comm, check_cuda_runtime);
  this_machine.limits = gpu_limits();
  this_machine.checks_memory =
      checks.memory && number_in_environment("FLOW3D_NO_MEMORY_CHECK") == 0 && !gpu_is_integrated();
  this_machine.gpu_aware_mpi = choose_halo_path(comm);
#endif
}

std::string describe_processor() {
  if (config::has_gpu) return describe(this_machine.card);
  const int threads = device::concurrency();
  return fmt::format("CPU, {} thread{}", threads, threads == 1 ? "" : "s");
}

void start_device(int threads) {
  device::start(this_machine.gpu, threads);
  this_machine.host = host_name();
  this_machine.processor = describe_processor();
}

}  // namespace

PlaceOnNode place_on_node(MPI_Comm comm) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  const PlaceOnNode place{rank_of(node), size_of(node)};
  MPI_Comm_free(&node);
  return place;
}

Runtime::Runtime(PlaceOnNode place) {
  this_machine.ranks_on_node = place.ranks;
  this_machine.self_check = check_self(choose_gpu(place.rank), Extent::library);
  check_gpu(MPI_COMM_SELF, {});
  start_device(0);
}

Runtime::Runtime(Checks checks) {
  const PlaceOnNode place = place_on_node(MPI_COMM_WORLD);
  this_machine.ranks_on_node = place.ranks;
  collectively(MPI_COMM_WORLD, [&] {
    const doctor::Platform platform = choose_gpu(place.rank);
    if (checks.libraries) {
      this_machine.self_check = check_self(platform, Extent::program);
    }
  });
  check_gpu(MPI_COMM_WORLD, checks);
  const int threads = thread_count(place.ranks);
  set_host_threads(threads);
  start_device(threads);
}

Runtime::~Runtime() {
  for (; !shutdown_steps.empty(); shutdown_steps.pop_back()) shutdown_steps.back()();
  device::stop();
}

const Machine& machine() { return this_machine; }

const Limits& limits() { return this_machine.limits; }

void at_shutdown(std::function<void()> stop) { shutdown_steps.push_back(std::move(stop)); }

std::string mpi_version() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  return excerpt(split(text.data(), ",\n").front());
}

}  // namespace flow3d
