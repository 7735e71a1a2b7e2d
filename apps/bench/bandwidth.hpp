#pragma once

#include "bench/problems.hpp"

namespace flow3d::bench {

struct Throughput {
  std::string problem;
  std::string kernel;
  double seconds;
  double bytes;  ///< Of all ranks, counting once each array that it must read or write.
};

/// A copy of 1 GiB, or of a quarter of that on a CPU: the most that the memory gives. Collective.
Throughput time_copy();

/// Each SpMV, and the assembly. Collective.
std::vector<Throughput> time_kernels(const Problem& problem, bool with_hypre);

}  // namespace flow3d::bench
