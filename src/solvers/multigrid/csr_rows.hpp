#pragma once

// For files with kernels: which entries of a matrix become which edges of its network.

#include <algorithm>

#include "solvers/multigrid/rows.hpp"
#include "sparse/matrix.hpp"

namespace flow3d::multigrid {

/// The m-th of some rows that are spread evenly, by the golden ratio, and fall on no pattern.
KOKKOS_INLINE_FUNCTION int sampled_row(unsigned m, int rows) {
  return static_cast<int>(std::uint64_t{m * 0x9E3779B9U} * rows >> 32U);
}

struct CsrRows {
  int rows;
  const int* offsets;
  const int* columns;
  const double* values;
  int longest_ordinary;  ///< A longer row is a hub's.
  bool may_have_hubs;

  CsrRows(const Matrix& A, bool with_hubs)
      : rows(A.rows.owned()),
        offsets(A.offsets.data()),
        columns(A.columns.data()),
        values(A.values.data()),
        longest_ordinary(std::max(64, 8 * static_cast<int>(A.values.size() / std::max(rows, 1)))),
        may_have_hubs(with_hubs) {}

  KOKKOS_FUNCTION int length(int i) const { return offsets[i + 1] - offsets[i]; }
  KOKKOS_FUNCTION bool is_hub(int i) const { return may_have_hubs && length(i) > longest_ordinary; }
  KOKKOS_FUNCTION bool on_border(int i, int j) const { return j >= rows || is_hub(i) || is_hub(j); }
};

}  // namespace flow3d::multigrid
