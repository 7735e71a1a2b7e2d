#include "runtime/termination.hpp"

#include <atomic>
#include <csignal>

#include "core/error.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

std::atomic<int> received{0};

void note(int signal) {
  received = signal;
  if (signal == SIGINT) std::signal(SIGINT, SIG_DFL);
}

}  // namespace

void defer_termination() {
  std::signal(SIGTERM, note);
  std::signal(SIGINT, note);
  if (std::signal(SIGHUP, note) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // Under nohup.
}

bool was_signalled() { return received != 0; }

void stop_if_signalled(MPI_Comm comm) {
  const int signal = global_max(comm, received.load());
  if (signal == 0) return;
  throw Error(ExitStatus::stopped, signal == SIGTERM  ? "SIGTERM"
                                   : signal == SIGINT ? "SIGINT"
                                                      : "SIGHUP");
}

}  // namespace flow3d
