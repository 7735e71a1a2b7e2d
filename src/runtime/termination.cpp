#include "runtime/termination.hpp"

#include <atomic>

#include "core/error.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

constexpr std::array signals{SIGTERM, SIGINT, SIGHUP};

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

BorrowedSignals::BorrowedSignals() {
  for (std::size_t k = 0; k < signals.size(); ++k) sigaction(signals[k], nullptr, &handlers_[k]);
}

BorrowedSignals::~BorrowedSignals() {
  for (std::size_t k = 0; k < signals.size(); ++k) sigaction(signals[k], &handlers_[k], nullptr);
  if (const int signal = received.exchange(0); signal != 0) std::raise(signal);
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
