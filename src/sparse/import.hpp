#pragma once

// From someone else's CSR arrays, with global columns, to a Matrix.

#include "sparse/matrix.hpp"

namespace flow3d {

/// Integers of 4 or 8 bytes, on the device.
struct RawIndices {
  const void* data;
  std::size_t size;
  std::size_t bytes;
  int first_index;  ///< What they count from.
};

struct ImportedPattern {
  Matrix matrix;       ///< Without values. It shares the given arrays where they need no change.
  Array<int> sources;  ///< Each entry's index in the input; empty if the rows came sorted.
};

/// Checks the pattern of a square matrix, and names the first row at fault. Collective.
ImportedPattern import_pattern(const Space& space, MPI_Comm comm, const RawIndices& offsets,
                               const RawIndices& columns);

/// Refuses more rows or entries than one rank can count.
void check_rank_size(GlobalIndex rows, GlobalIndex entries, int ranks);

}  // namespace flow3d
