#include "runtime/program.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <new>
#include <optional>
#include <thread>

#include "core/log.hpp"
#include "core/stopwatch.hpp"
#include "runtime/collective.hpp"
#include "runtime/failure.hpp"

namespace flow3d {
namespace {

std::optional<Error> failure_of(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const std::exception& exception) {
    return as_error(exception);
  }
}

/// Whether every rank has failed. A rank that has not may be waiting for a message that will never
/// come, so there is a deadline. It grows with the rank, so that the lowest failed rank reports.
bool all_failed(MPI_Comm failures) {
  const double deadline = 5 + std::log2(1 + rank_of(failures));
  MPI_Request barrier = MPI_REQUEST_NULL;
  MPI_Ibarrier(failures, &barrier);
  int reached = 0;
  for (const Stopwatch waited; reached == 0 && waited.seconds() < deadline;) {
    MPI_Test(&barrier, &reached, MPI_STATUS_IGNORE);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return reached != 0;
}

}  // namespace

int run_program(const std::function<void()>& work,
                const std::function<void(const Error&)>& on_failure) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  if (launcher_is_foreign()) {
    MPI_Finalize();
    return static_cast<int>(ExitStatus::machine);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A write past the limit on files then fails, and says so.

  MPI_Comm failures = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &failures);
  const int rank = rank_of(failures);
  enable_log(rank == 0);

  const std::optional<Error> error = failure_of(work);
  const int status = static_cast<int>(error ? error->status() : ExitStatus::done);
  if (error) {
    const bool alone = !all_failed(failures);
    if (alone || rank == 0) {
      fmt::print(stderr, "error: {}{}\n", alone ? fmt::format("on rank {}: ", rank) : "",
                 error->what());
      // The handler may fail for the same reason, which is already printed, so ignore its error.
      failure_of([&] { on_failure(*error); });
    }
    if (alone) MPI_Abort(MPI_COMM_WORLD, status);
    MPI_Barrier(failures);  // The launcher kills all ranks as soon as one has returned a failure.
  }
  MPI_Comm_free(&failures);
  MPI_Finalize();
  return status;
}

}  // namespace flow3d
