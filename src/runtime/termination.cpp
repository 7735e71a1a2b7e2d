#include "runtime/termination.hpp"

#include <atomic>
#include <csignal>

#include "runtime/collective.hpp"

namespace flow3d {
namespace {

std::atomic<int> requested{0};

}  // namespace

void defer_termination() {
  std::signal(SIGTERM, [](int /*signal*/) { requested = 1; });
}

bool termination_requested(MPI_Comm comm) { return global_max(comm, requested.load()) == 1; }

}  // namespace flow3d
