#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/gpu.hpp"
#include "runtime/gpu_aware.hpp"
#include "runtime/self_check.hpp"

namespace flow3d {

/// Where this rank runs.
struct Machine {
  std::string host;
  std::string processor;
  int ranks_on_node = 1;
  int ranks_on_gpu = 1;
  int gpu = 0;  ///< This rank's CUDA device number, in a GPU build.
  doctor::Card card;
  Limits limits;
  bool checks_memory = false;  ///< Whether allocations first check the GPU's free memory.
  SelfCheck self_check;
  GpuAwareness gpu_aware_mpi;
};

/// Ranks of one node take its visible GPUs in turn. A scheduler that shows each rank one GPU
/// is thereby obeyed.
inline int gpu_for_rank(int rank_on_node, int visible_gpus) { return rank_on_node % visible_gpus; }

struct PlaceOnNode {
  int rank;
  int ranks;
};

/// This rank's position among the communicator's ranks on the same node. Collective.
PlaceOnNode place_on_node(MPI_Comm comm);

/// What the user can switch off.
struct Checks {
  bool libraries = true;
  bool memory = true;
};

/// Chooses each rank's GPU or threads, checks that the libraries can run there, and starts Kokkos,
/// for as long as it lives. MPI is started before it and stopped after it.
class Runtime {
 public:
  /// For flow3d's programs. Collective over all ranks.
  explicit Runtime(Checks checks = {});

  /// For use as a library. Keeps the application's choice of GPU and threads. Not collective.
  explicit Runtime(PlaceOnNode place);

  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
};

const Machine& machine();

/// Registers the shutdown of a library, such as hypre, that must stop before Kokkos does.
void at_shutdown(std::function<void()> stop);

/// Such as "Open MPI v4.1.4".
std::string mpi_version();

}  // namespace flow3d
