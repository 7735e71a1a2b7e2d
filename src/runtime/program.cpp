#include "runtime/program.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <new>
#include <optional>
#include <thread>

#include "core/log.hpp"
#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "runtime/collective.hpp"
#include "runtime/runtime.hpp"

namespace flow3d {
namespace {

std::optional<Error> failure_of(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error(ExitStatus::machine, "out of host memory; spread the problem over more nodes");
  } catch (const std::exception& error) {
    if (std::strstr(error.what(), "cudaErrorNoKernelImageForDevice") != nullptr) {
      return Error(ExitStatus::machine,
                   fmt::format("{} (flow3d-doctor names the library)", error.what()));
    }
    return Error(ExitStatus::bug, fmt::format("{} (this is a bug in flow3d)", error.what()));
  }
}

/// Whether every rank has failed. One that has not may be waiting for a message that will never
/// come, so there is a deadline: later for higher ranks, so that the lowest one speaks.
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

/// 0 if the variable is not set.
int number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? parse_integer(text).value_or(0) : 0;
}

/// Under the launcher of another MPI, each process takes itself for the only one, and the job would
/// run once for each. Says so on the launcher's first rank.
bool launcher_is_foreign() {
  if (size_of(MPI_COMM_WORLD) > 1) return false;
  for (const auto& [size, rank] :
       {std::pair{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"}, {"PMI_SIZE", "PMI_RANK"}}) {
    const int announced = number_in(size);
    if (announced == 1) return false;
    if (announced == 0) continue;
    if (number_in(rank) == 0) {
      fmt::print(stderr,
                 "error: the launcher started {} ranks ({}), but flow3d's MPI, {}, sees only one. "
                 "Use the mpiexec of that MPI\n",
                 announced, size, mpi_version());
    } else {
      // The launcher kills all at the first failure, and these ranks cannot meet at a barrier.
      std::this_thread::sleep_for(std::chrono::seconds(2));
    }
    return true;
  }
  return false;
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
      // What stopped the run may stop this too, and has been said.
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
