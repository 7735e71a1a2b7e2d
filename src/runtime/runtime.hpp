#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/gpu.hpp"

namespace flow3d {

/// Where the ranks run. The first two members are filled on rank 0 only.
struct Machine {
  std::vector<std::string> hosts;    ///< By rank.
  std::vector<std::string> devices;  ///< By rank.
  int ranks_on_node = 1;
  GpuAwareness gpu_aware_mpi;
};

/// Ranks of one node take its visible GPUs in turn. A scheduler that shows each rank one GPU
/// is thereby obeyed.
inline int gpu_for_rank(int rank_on_node, int visible_gpus) { return rank_on_node % visible_gpus; }

/// Chooses each rank's GPU or threads and starts Kokkos, for as long as it lives.
/// MPI is started before it and stopped after it. Collective over all ranks.
class Runtime {
 public:
  Runtime();
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
};

const Machine& machine();

/// Has a library that started after Kokkos stopped before it.
void at_shutdown(std::function<void()> stop);

/// Such as "Open MPI v4.1.4".
std::string mpi_version();

}  // namespace flow3d
