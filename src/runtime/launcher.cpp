#include <fmt/format.h>

#include <chrono>
#include <cstdlib>
#include <optional>
#include <thread>

#include "core/text.hpp"
#include "runtime/collective.hpp"
#include "runtime/program.hpp"
#include "runtime/runtime.hpp"

namespace flow3d {
namespace {

/// The variables in which a launcher announces the job.
struct Launcher {
  const char* size;
  const char* rank;
};

constexpr Launcher open_mpi{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"};
constexpr Launcher pmi{"PMI_SIZE", "PMI_RANK"};

/// Unlike SLURM_NTASKS, this size is not set for the commands of a batch script.
constexpr Launcher srun{"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"};

std::optional<Launcher> launcher_of_several() {
  // An mpiexec within a job step starts its own ranks.
  for (const Launcher& launcher : {open_mpi, pmi, srun}) {
    const int announced = number_in_environment(launcher.size);
    if (announced > 0) return announced > 1 ? std::optional(launcher) : std::nullopt;
  }
  return std::nullopt;
}

/// With `srun --pty`, only the first task gets the terminal, and runs what is typed there.
bool is_typed_in_a_step(const Launcher& launcher) {
  return launcher.size == srun.size && std::getenv("SLURM_PTY_PORT") != nullptr &&
         number_in_environment(srun.rank) == 0;
}

std::string cure(const Launcher& launcher) {
  if (number_in_environment(srun.size) != number_in_environment(launcher.size))
    return "Use the mpiexec of that MPI";
  return "Give srun the PMI of that MPI (--mpi=pmix for Open MPI, --mpi=pmi2 for MPICH; "
         "srun --mpi=list shows what there is), or use that MPI's mpiexec. If the tasks are meant "
         "as separate runs, unset SLURM_STEP_NUM_TASKS";
}

}  // namespace

bool launcher_is_foreign() {
  if (size_of(MPI_COMM_WORLD) > 1) return false;
  const std::optional<Launcher> launcher = launcher_of_several();
  if (!launcher || is_typed_in_a_step(*launcher)) return false;
  if (number_in_environment(launcher->rank) == 0) {
    fmt::print(
        stderr,
        "error: the launcher started {} ranks ({}), but flow3d's MPI, {}, sees only one. {}\n",
        number_in_environment(launcher->size), launcher->size, mpi_version(), cure(*launcher));
  } else {
    // The launcher kills all at the first failure, and these ranks cannot meet at a barrier.
    std::this_thread::sleep_for(std::chrono::seconds(2));
  }
  return true;
}

}  // namespace flow3d
