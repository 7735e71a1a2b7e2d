#pragma once

#include "core/vec3.hpp"

namespace flow3d {

/// A 3 x 3 matrix, by its rows.
using Tensor = Fixed<Vec3, 3>;

FLOW3D_PORTABLE Tensor operator+(const Tensor& A, const Tensor& B) {
  return {A[0] + B[0], A[1] + B[1], A[2] + B[2]};
}

FLOW3D_PORTABLE Tensor operator*(double s, const Tensor& A) {
  return {s * A[0], s * A[1], s * A[2]};
}

FLOW3D_PORTABLE Vec3 operator*(const Tensor& A, const Vec3& x) {
  return {dot(A[0], x), dot(A[1], x), dot(A[2], x)};
}

FLOW3D_PORTABLE Tensor transpose(const Tensor& A) {
  return {Vec3{A[0][0], A[1][0], A[2][0]}, Vec3{A[0][1], A[1][1], A[2][1]},
          Vec3{A[0][2], A[1][2], A[2][2]}};
}

FLOW3D_PORTABLE Tensor operator*(const Tensor& A, const Tensor& B) {
  const Tensor columns = transpose(B);
  return {columns * A[0], columns * A[1], columns * A[2]};
}

/// a b^T
FLOW3D_PORTABLE Tensor outer(const Vec3& a, const Vec3& b) {
  return {a[0] * b, a[1] * b, a[2] * b};
}

FLOW3D_PORTABLE double determinant(const Tensor& A) { return dot(A[0], cross(A[1], A[2])); }

FLOW3D_PORTABLE Tensor inverse(const Tensor& A) {
  return 1 / determinant(A) * transpose({cross(A[1], A[2]), cross(A[2], A[0]), cross(A[0], A[1])});
}

/// Whether x . A x > 0 for all x other than 0, by Sylvester's criterion.
FLOW3D_PORTABLE bool is_positive_definite(const Tensor& A) {
  const Tensor S = A + transpose(A);
  return S[0][0] > 0 && S[0][0] * S[1][1] > S[0][1] * S[0][1] && determinant(S) > 0;
}

}  // namespace flow3d
