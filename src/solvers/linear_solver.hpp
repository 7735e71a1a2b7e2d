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
  double residual = 0;          ///< |b - A x| / |b|, recomputed from x.
  double initial_residual = 0;  ///< The same, for the x that it started from.

  bool converged() const { return reason == StopReason::converged; }
};

/// As a tolerance, asks for as small a residual as double precision can give.
inline constexpr double to_rounding = 0;

enum class Start { from_zero, from_x };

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

  /// Whatever the method believes, the result is converged only if the true residual is within the
  /// tolerance, relative to b. The limit on iterations can only lower that of the settings.
  SolveResult solve(const ConstVector& b, const Vector& x, double tolerance,
                    Start start = Start::from_zero, std::optional<int> limit = std::nullopt);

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
  double rounding_level(const ConstVector& x, double b_norm) const;

  Matrix A_;
  Choice preferred_, substitute_;
  bool substituted_ = false;
  Vector residual_, correction_;
};

}  // namespace flow3d
