#include "sparse/distribution.hpp"

#include <numeric>

#include "runtime/collective.hpp"

namespace flow3d {

Distribution distribute(MPI_Comm comm, int owned) {
  std::vector<GlobalIndex> starts(size_of(comm) + 1);
  const GlobalIndex count = owned;
  MPI_Allgather(&count, 1, MPI_INT64_T, &starts[1], 1, MPI_INT64_T, comm);
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return {comm, rank_of(comm), starts};
}

Distribution distribute_evenly(MPI_Comm comm, GlobalIndex rows) {
  const int ranks = size_of(comm);
  return distribute(comm, static_cast<int>(rows / ranks + (rank_of(comm) < rows % ranks ? 1 : 0)));
}

}  // namespace flow3d
