// Profiles every copy between host and GPU during a deck's first time steps, with NVIDIA's CUPTI,
// and fails if any is more than a few numbers.
//
//   flow3d-transfers DECK kokkos|hypre

#include <cupti.h>

#include <cstdlib>
#include <map>

#include "core/log.hpp"
#include "mesh/box.hpp"
#include "runtime/collective.hpp"
#include "runtime/program.hpp"
#include "runtime/runtime.hpp"
#include "simulation/events.hpp"
#include "simulation/input.hpp"
#include "simulation/stepper.hpp"

namespace {

using namespace flow3d;

constexpr int steps = 3;
constexpr std::size_t buffer_bytes = 1U << 22U;

/// BoomerAMG solves its coarsest level, of at most 9 x 9, on the host, and flow3d's multigrid looks
/// at the columns of 32 rows there.
constexpr std::uint64_t most_bytes = 1024;

struct Traffic {
  std::uint64_t copies = 0, bytes = 0, largest = 0;
};
std::map<int, Traffic> traffic;  // By CUpti_ActivityMemcpyKind.

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* max_records) {
  *buffer = static_cast<std::uint8_t*>(std::malloc(buffer_bytes));
  *size = buffer_bytes;
  *max_records = 0;
}

void CUPTIAPI read_buffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer,
                          std::size_t /*size*/, std::size_t filled) {
  CUpti_Activity* record = nullptr;
  while (cuptiActivityGetNextRecord(buffer, filled, &record) == CUPTI_SUCCESS) {
    // Every version of the record begins as the first did.
    const auto* copy = reinterpret_cast<const CUpti_ActivityMemcpy*>(record);
    Traffic& total = traffic[copy->copyKind];
    total = {total.copies + 1, total.bytes + copy->bytes, std::max(total.largest, copy->bytes)};
  }
  std::free(buffer);
}

/// Logs the copies that the work makes, and returns the size of the largest.
std::uint64_t profile(const std::string& name, const std::function<void()>& work) {
  traffic.clear();
  cuptiActivityEnable(CUPTI_ACTIVITY_KIND_MEMCPY);
  work();
  device::fence();
  cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  cuptiActivityDisable(CUPTI_ACTIVITY_KIND_MEMCPY);

  const Traffic out = traffic[CUPTI_ACTIVITY_MEMCPY_KIND_DTOH];
  const Traffic in = traffic[CUPTI_ACTIVITY_MEMCPY_KIND_HTOD];
  log_line(
      "{}: to the host {} copies, {} bytes, largest {}; to the GPU {} copies, {} bytes, largest {}",
      name, out.copies, out.bytes, out.largest, in.copies, in.bytes, in.largest);
  return std::max(out.largest, in.largest);
}

void check_deck(const std::string& deck, Backend backend) {
  const Runtime runtime;
  Case input = read_case({deck});
  const SolverPlan plan = choose_solver(input, backend);
  const Mesh mesh = make_box_mesh(MPI_COMM_WORLD, input.mesh, {1, 1, 1});
  const InitialFields fields = make_initial_fields(mesh, input, EmptySets::refuse);
  Reservoir reservoir(Space(), mesh, fields, input,
                      place_conditions(mesh, fields, input, EmptySets::refuse), plan);
  Stepper stepper(reservoir, input, mesh.comm());
  EventClock clock(input.schedule);
  cuptiActivityRegisterCallbacks(lend_buffer, read_buffer);

  if (profile("one vector, as a control", [&] { to_host(reservoir.pressure()); }) !=
      sizeof(double) * mesh.owned()) {
    throw Error(ExitStatus::machine, "CUPTI did not see a copy that was made");
  }
  for (int step = 1; step <= steps; ++step) {
    stepper.begin_cycle(clock.begin_cycle(stepper.proposal(), reservoir.state().time));
    const auto advance = [&] {
      stepper.solve_step();
      stepper.accept_step();
    };
    if (profile(fmt::format("step {}", step), advance) > most_bytes) {
      throw Error(ExitStatus::bug, "an array crossed between host and GPU within a step");
    }
    clock.end_cycle();
  }
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): run_program catches what the lambda throws
int main(int argc, char** argv) {
  const auto run = [&] {
    if (argc != 3 || size_of(MPI_COMM_WORLD) != 1)
      throw bad_input("usage, on one rank: flow3d-transfers DECK kokkos|hypre");
    check_deck(argv[1], std::string(argv[2]) == "hypre" ? Backend::hypre : Backend::kokkos);
  };
  return run_program(run, [](const Error& /*error*/) {});
}
