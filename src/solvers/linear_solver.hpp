#pragma once

#include <memory>
#include <optional>

#include "solvers/iteration.hpp"

namespace flow3d {

enum class StopReason { converged, iteration_limit, stagnation, breakdown };

const char* to_string(StopReason reason);

struct SolveResult {
  StopReason reason = StopReason::converged;
  int iterations = 0;
  double residual = 0;  ///< |b - A x| / |b|, recomputed from x.

  bool converged() const { return reason == StopReason::converged; }
};

/// As a tolerance, asks for as small a residual as double precision can give.
inline constexpr double to_rounding = 0;

/// Solves with one matrix, whose values may change between calls to `setup`. All is collective.
class LinearSolver {
 public:
  /// CG needs a symmetric positive definite matrix. If A is only close to one, pass that one too:
  /// the answer is still that of A.
  LinearSolver(const Matrix& A, const SolverSettings& settings,
               const std::optional<Matrix>& symmetric = std::nullopt);

  void setup();

  /// Starts from x = 0. Whatever the method believes, the result is converged only if the true
  /// residual is within the tolerance, relative to b.
  SolveResult solve(const ConstVector& b, const Vector& x, double tolerance);

 private:
  double rounding_level(const ConstVector& x, double b_norm) const;

  Matrix A_;
  int max_iterations_;
  std::unique_ptr<Iteration> iteration_;
  Vector residual_, correction_;
};

}  // namespace flow3d
