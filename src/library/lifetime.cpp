#include "library/lifetime.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <optional>

#include "core/error.hpp"
#include "core/text.hpp"
#include "runtime/collective.hpp"
#include "runtime/device.hpp"
#include "runtime/runtime.hpp"
#include "solvers/hypre/library.hpp"

namespace flow3d::library {
namespace {

std::optional<Runtime> runtime;
std::map<const void*, std::shared_ptr<void>> states;
const char* cause_of_end = nullptr;

void end(const char* cause) {
  if (cause_of_end != nullptr) return;
  cause_of_end = cause;
  while (!states.empty()) release(states.begin()->first);
  runtime.reset();
}

bool mpi_has_ended() {
  int ended = 0;
  MPI_Finalized(&ended);
  return ended != 0;
}

/// MPI_Finalize waits for all ranks, so one that fails must leave without it. The launcher then
/// ends the others.
void finalise_mpi(int exit_status, void* /*unused*/) {
  if (!mpi_has_ended() && (exit_status == 0 || size_of(MPI_COMM_WORLD) == 1)) MPI_Finalize();
}

void start_mpi() {
  int started = 0;
  MPI_Initialized(&started);
  if (started != 0) return;
  // Without a launcher, Open MPI 4 would start a daemon, which is slow and looks for ssh.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  on_exit(finalise_mpi, nullptr);
}

/// MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF. Exit handlers run in reverse
/// order, so ours comes before CUDA's.
void watch_for_the_end() {
  const auto on_finalise = [](MPI_Comm /*comm*/, int /*key*/, void* /*value*/,
                              void* /*extra*/) -> int {
    end("MPI_Finalize");
    return MPI_SUCCESS;
  };
  int key = 0;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_finalise, &key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
  MPI_Comm_free_keyval(&key);
  device::before_stop([] { end("Kokkos::finalize"); });
  std::atexit([] { end("the program's exit"); });
}

/// A communicator may hold only some of a node's ranks, but the launcher knows them all.
PlaceOnNode own_place(MPI_Comm comm) {
  PlaceOnNode place = place_on_node(comm);
  for (const char* variable : {"SLURM_LOCALID", "MPI_LOCALRANKID", "OMPI_COMM_WORLD_LOCAL_RANK"}) {
    if (std::getenv(variable) != nullptr) place.rank = number_in_environment(variable);
  }
  return place;
}

}  // namespace

void start(MPI_Comm comm) {
  if (mpi_has_ended()) end("MPI_Finalize");
  if (device::has_stopped()) end("Kokkos::finalize");
  if (cause_of_end != nullptr) {
    throw bad_input(fmt::format("a solver cannot be made after {}", cause_of_end));
  }
  if (comm == MPI_COMM_NULL) {
    throw bad_input("the communicator is MPI_COMM_NULL; make the solver only on its members");
  }
  start_mpi();

  // Some ranks may have started already, with a solver on another communicator.
  const PlaceOnNode place = own_place(comm);
  collectively(comm, [&] {
    if (runtime) return;
    runtime.emplace(place);
    watch_for_the_end();
  });
}

void keep(const std::shared_ptr<void>& state) { states[state.get()] = state; }

void release(const void* state) {
  if (state == nullptr) return;
  const hypre::ScopedState visit;
  states.erase(state);
}

const char* ended_by() { return cause_of_end; }

}  // namespace flow3d::library
