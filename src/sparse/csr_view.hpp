#pragma once

// For files with kernels: this rank's rows of a Matrix, as views.

#include "runtime/kernels.hpp"
#include "sparse/matrix.hpp"

namespace flow3d {

struct CsrView {
  explicit CsrView(const Matrix& A)
      : rows(A.rows.owned()),
        offsets(view(A.offsets)),
        columns(view(A.columns)),
        values(view(A.values)) {}

  // The entries of row i.
  KOKKOS_FUNCTION int begin(int i) const { return offsets(i); }
  KOKKOS_FUNCTION int end(int i) const { return offsets(i + 1); }

  /// The index of a_ij in `values`. The entry must be stored.
  KOKKOS_FUNCTION int find(int i, int j) const {
    int k = begin(i);
    while (columns(k) != j) ++k;
    assert(k < end(i));
    return k;
  }

  int rows;
  View<const int> offsets, columns;
  View<double> values;
};

}  // namespace flow3d
