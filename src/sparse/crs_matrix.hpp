#pragma once

// For files with kernels: a Matrix as Kokkos Kernels sees it.

#include <KokkosSparse_CrsMatrix.hpp>

#include "runtime/views.hpp"
#include "sparse/matrix.hpp"

namespace flow3d {

using CrsMatrix = KokkosSparse::CrsMatrix<double, int, Device, Unmanaged, int>;

/// This rank's rows, without a copy.
inline CrsMatrix crs_matrix(const Matrix& A) {
  return {"flow3d::Matrix",
          A.rows.owned(),
          A.halo->owned_and_ghosts(),
          static_cast<int>(A.values.size()),
          view(A.values),
          view(A.offsets),
          view(A.columns)};
}

}  // namespace flow3d
