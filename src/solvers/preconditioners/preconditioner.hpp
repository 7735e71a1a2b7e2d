#pragma once

#include <memory>

#include "sparse/matrix.hpp"

namespace flow3d {

/// An approximate inverse of the matrix that it was made for.
class Preconditioner {
 public:
  virtual ~Preconditioner() = default;

  /// Takes up the matrix's present values.
  virtual void setup() = 0;

  /// z = M^-1 r
  virtual void apply(const ConstVector& r, const Vector& z) = 0;
};

std::unique_ptr<Preconditioner> make_identity();
std::unique_ptr<Preconditioner> make_jacobi(const Matrix& A);
std::unique_ptr<Preconditioner> make_chebyshev(const Matrix& A);

/// ILU(0) of each rank's diagonal block.
std::unique_ptr<Preconditioner> make_ilu(const Matrix& A);

}  // namespace flow3d
