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

}  // namespace flow3d
