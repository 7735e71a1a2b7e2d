#pragma once

#include "sparse/matrix.hpp"

namespace flow3d {

/// The last few solutions of a sequence of systems, whose span holds a good start for the next.
class InitialGuess {
 public:
  explicit InitialGuess(Matrix A) : A_(std::move(A)) {}

  void remember(const ConstVector& x);

  /// Sets x to the Galerkin solution in the span of the stored solutions: for a symmetric A, the
  /// best in the energy norm. Returns false if none is stored or x is not finite. Collective.
  bool find(const ConstVector& b, const Vector& x);

 private:
  Matrix A_;
  std::vector<Vector> solutions_;  ///< The newest first.
  Arena arena_;
};

}  // namespace flow3d
