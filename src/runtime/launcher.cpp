#include "runtime/launcher.hpp"

#include <fmt/core.h>

#include <chrono>
#include <thread>

#include "core/text.hpp"
#include "runtime/collective.hpp"
#include "runtime/runtime.hpp"

namespace flow3d {

bool launcher_is_foreign() {
  if (size_of(MPI_COMM_WORLD) > 1) return false;
  for (const auto& [size, rank] :
       {std::pair{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"}, {"PMI_SIZE", "PMI_RANK"}}) {
    const int announced = number_in_environment(size);
    if (announced == 1) return false;
    if (announced == 0) continue;
    if (number_in_environment(rank) == 0) {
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

}  // namespace flow3d
