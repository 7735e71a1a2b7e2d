#pragma once

// Sparse products by Kokkos Kernels. Each rank's arithmetic runs on the device; rows travel between
// ranks, and are put in order, on the host. All are collective.

#include "sparse/matrix.hpp"

namespace flow3d {

Matrix transpose(const Matrix& A);

/// A B. The rows of B are distributed as the columns of A are.
Matrix product(const Matrix& A, const Matrix& B);

/// P^T A P, the coarse matrix of multigrid.
Matrix galerkin_product(const Matrix& A, const Matrix& P);

}  // namespace flow3d
