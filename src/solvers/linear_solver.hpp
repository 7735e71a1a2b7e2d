#pragma once

#include <memory>
#include <optional>

#include "solvers/iteration.hpp"

namespace flow3d {

/// Such as "stagnation after 12 iterations, at a residual of 1.00e-03".
std::string describe(const SolveResult& result);

/// As a tolerance, asks for as small a residual as double precision can give.
inline constexpr double to_rounding = 0;

/// Solves with one matrix, whose values may change between solves. All is collective.
class LinearSolver {
 public:
  /// The plain CG needs a symmetric positive definite matrix. If A is only close to one, pass that
  /// one too: the answer is still that of A.
  LinearSolver(const Matrix& A, const SolverSettings& settings,
               const std::optional<Matrix>& symmetric = std::nullopt);

  /// Builds the preconditioner from the present values. If they do not suit flow3d's multigrid,
  /// another method takes them, and the log says so.
  void setup();

  /// Takes up new values more cheaply, by keeping a multigrid's coarsening.
  void refresh();

  /// Whether the matrix has gone to another method than the one asked for.
  bool substituted() const { return substituted_; }

  /// Why the method in use cannot take the present values, if so. There is then no solving.
  std::string objection() const { return in_use().iteration->objection(); }

  /// Whatever the method believes, the result is converged only if the true residual is within the
  /// tolerance, relative to b. A limit on iterations replaces that of the settings.
  SolveResult solve(const ConstVector& b, const Vector& x, double tolerance,
                    Start start = Start::from_zero, std::optional<int> limit = std::nullopt);

  /// The error in computing b - A x, about eps (|A| |x| + |b|), with a margin for a row's sum.
  double rounding_level(const ConstVector& x, double b_norm) const;

  /// Those in use for the present values.
  const SolverSettings& settings() const { return in_use().settings; }
  std::vector<LevelSize> levels() const { return in_use().iteration->levels(); }

 private:
  struct Choice {
    SolverSettings settings;
    std::unique_ptr<Iteration> iteration;
  };

  const Choice& in_use() const { return substituted_ ? substitute_ : preferred_; }
  void substitute_if_needed();

  Matrix A_;
  Choice preferred_, substitute_;
  bool substituted_ = false;
  Vector residual_, correction_;
};

}  // namespace flow3d
