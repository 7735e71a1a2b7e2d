#pragma once

#include <mpi.h>

#include <algorithm>
#include <vector>

#include "core/types.hpp"

namespace flow3d {

/// Which rank owns which rows: rank r owns those from starts[r] up to starts[r + 1], perhaps none.
struct Distribution {
  MPI_Comm comm = MPI_COMM_NULL;
  int rank = 0;
  std::vector<GlobalIndex> starts;

  int ranks() const { return static_cast<int>(starts.size()) - 1; }
  GlobalIndex total() const { return starts.back() - starts.front(); }
  GlobalIndex first() const { return starts[rank]; }
  int owned() const { return static_cast<int>(starts[rank + 1] - starts[rank]); }
  bool owns(GlobalIndex row) const { return starts[rank] <= row && row < starts[rank + 1]; }

  int owner(GlobalIndex row) const {
    return static_cast<int>(std::upper_bound(starts.begin(), starts.end(), row) - starts.begin()) -
           1;
  }
};

/// Gives each rank as many rows as it asks for. Their numbers start at `origin`. Collective.
Distribution distribute(MPI_Comm comm, int owned, GlobalIndex origin = 0);

/// Other rows on the same ranks, numbered from the same origin. Collective.
inline Distribution distribute_like(const Distribution& model, int owned) {
  return distribute(model.comm, owned, model.starts.front());
}

/// The same rows with the same numbers, moved to the first rank of each group of consecutive ranks.
/// A group ends once it has `least` rows.
Distribution agglomerate(Distribution rows, GlobalIndex least);

/// The ranks that own any rows.
int count_owners(const Distribution& rows);

/// Splits the rows into shares that differ by at most one row. Collective.
Distribution distribute_evenly(MPI_Comm comm, GlobalIndex rows);

}  // namespace flow3d
