#pragma once

// The signals that end a run: SIGTERM from a batch system, SIGINT from Ctrl-C, and SIGHUP.

#include <mpi.h>

#include <array>
#include <csignal>

namespace flow3d {

/// From now on, these signals only set a flag. A second Ctrl-C still ends the process at once.
void defer_termination();

/// For a run inside another program. At the end of its scope that program gets its handlers back,
/// and then any signal that was deferred.
class BorrowedSignals {
 public:
  BorrowedSignals();
  ~BorrowedSignals();
  BorrowedSignals(const BorrowedSignals&) = delete;
  BorrowedSignals& operator=(const BorrowedSignals&) = delete;

 private:
  std::array<struct sigaction, 3> handlers_{};
};

/// Whether this rank has received one of the signals. Any thread may call this.
bool was_signalled();

/// If any rank has had one, throws an Error with the status `stopped`, and the signal's name for
/// its message. Collective.
void stop_if_signalled(MPI_Comm comm);

}  // namespace flow3d
