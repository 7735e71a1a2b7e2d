#pragma once

// Sparse products by Kokkos Kernels. Each rank's arithmetic runs on the device; rows travel between
// ranks, and are put in order, on the host. All are collective.

#include <vector>

#include "sparse/entries.hpp"
#include "sparse/matrix.hpp"

namespace flow3d {

Matrix transpose(const Matrix& A);

/// A B. The rows of B are distributed as the columns of A are.
Matrix product(const Matrix& A, const Matrix& B);

/// P^T A P, the coarse matrix of multigrid.
Matrix galerkin_product(const Matrix& A, const Matrix& P);

// Kokkos Kernels' transpose and SpGEMM, on one rank and in local indices.

/// The entries of the transpose of this rank's rows.
std::vector<Entry> local_transpose(const Matrix& A);

/// The entries of A B, where B has a row for each local column of A, ghosts included.
std::vector<Entry> local_product(const Matrix& A, const Matrix& B);

}  // namespace flow3d

namespace flow3d::hypre {

// The same operations, done by hypre on the device. These are the kernels that
// BoomerAMG's setup is made of. All are collective.

/// y = A x
void multiply(const Matrix& A, const ConstVector& x, const Vector& y);

Matrix transpose(const Matrix& A);
Matrix product(const Matrix& A, const Matrix& B);
Matrix galerkin_product(const Matrix& A, const Matrix& P);

}  // namespace flow3d::hypre
