#pragma once

#include "sparse/matrix.hpp"

namespace flow3d {

/// The last few solutions of a sequence of systems, whose span holds a good start for the next.
class InitialGuess {
 public:
  explicit InitialGuess(Matrix A) : A_(std::move(A)) {}

  void remember(const ConstVector& x);

  /// The x in their span whose residual is orthogonal to it: for a symmetric A, the best in the
  /// energy norm. False if there is none. Collective.
  bool find(const ConstVector& b, const Vector& x);

 private:
  Matrix A_;
  std::vector<Vector> solutions_;  ///< The newest first.
  Arena arena_;
};

}  // namespace flow3d
