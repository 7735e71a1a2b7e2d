#pragma once

// The messages of any solver, counted through MPI's profiling interface.

#include <cstdint>
#include <functional>
#include <vector>

namespace flow3d::bench {

/// The messages that a rank waits for together: those that it sends, or receives, whichever is
/// more.
struct Exchange {
  std::int64_t bytes;
  std::int64_t messages;
};

struct Traffic {
  /// Each rank orders its exchanges by their bytes. These are the largest of all ranks' first, of
  /// their second, and so on.
  std::vector<Exchange> exchanges;
  int reductions = 0;  ///< Calls of MPI_Allreduce and MPI_Allgatherv.
};

/// Collective.
Traffic count_traffic(const std::function<void()>& work);

}  // namespace flow3d::bench
