#pragma once

#include <memory>
#include <optional>

#include "sparse/halo.hpp"

namespace flow3d {

/// One rank's rows of a distributed matrix, as CSR on the device. Copies share the arrays.
///
/// Row i has the entries from offsets[i] up to offsets[i + 1]. Its columns are the halo's local
/// indices, sorted by either local or global index. In both cases the owned columns ascend, with no
/// ghost between them.
struct Matrix {
  Distribution rows;
  std::shared_ptr<const Halo> halo;  ///< The numbering of the columns, and their ghost exchange.
  Array<int> offsets;
  Array<int> columns;
  Vector values;
  Space space;  ///< Where all work with it runs.

  MPI_Comm comm() const { return rows.comm; }
};

/// y = a A x + b y. With b = 0, y is not read. Collective.
void multiply(double a, const Matrix& A, const ConstVector& x, double b, const Vector& y);

/// The same by Kokkos Kernels' SpMV, which `multiply` itself calls only where rows are long.
void multiply_by_library(double a, const Matrix& A, const ConstVector& x, double b,
                         const Vector& y);

/// y = A x. Collective.
inline void multiply(const Matrix& A, const ConstVector& x, const Vector& y) {
  multiply(1, A, x, 0, y);
}

/// r = b - A x. Collective.
void residual(const Matrix& A, const ConstVector& x, const ConstVector& b, const Vector& r);

/// With s_i = sum_j |a_ij|: the norm of the r_i / s_i over that of the b_i / s_i, which no scaling
/// of the rows changes. First it sets each r_i to 0 that the rounding of x could explain.
/// Collective.
double scaled_residual(const Matrix& A, const ConstVector& x, const ConstVector& b, const Vector& r,
                       Arena& arena);

/// The transpose of a square matrix, on the same pattern. Nothing, if that has no room for it.
/// Collective.
std::optional<Matrix> transposed_on_pattern(const Matrix& A, Arena& arena);

/// d_i = a_ii, or 0 where a square matrix stores none.
void diagonal(const Matrix& A, const Vector& d);

/// s_i = sum_j |a_ij|
void absolute_row_sums(const Matrix& A, const Vector& s);

}  // namespace flow3d
