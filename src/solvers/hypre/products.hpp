#pragma once

// The operations of sparse/products.hpp, done by hypre on the device. These are the kernels that
// BoomerAMG's setup is made of. All are collective.

#include "sparse/matrix.hpp"

namespace flow3d::hypre {

/// y = A x
void multiply(const Matrix& A, const ConstVector& x, const Vector& y);

Matrix transpose(const Matrix& A);
Matrix product(const Matrix& A, const Matrix& B);
Matrix galerkin_product(const Matrix& A, const Matrix& P);

}  // namespace flow3d::hypre
