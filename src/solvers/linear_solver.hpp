#pragma once

#include <memory>
#include <optional>

#include "solvers/krylov/krylov.hpp"
#include "solvers/selection.hpp"

namespace flow3d {

/// Such as "stagnation after 12 iterations, at a residual of 1.00e-03".
std::string describe(const SolveResult& result);

/// As a tolerance, asks for as small a residual as double precision can give.
inline constexpr double to_rounding = 0;

/// Solves with one matrix, whose values may change between solves. It holds the three policies that
/// the simulator, the library and the tools share:
///
/// - Convergence is judged by the true residual, whatever the Krylov method believes.
/// - A candidate that does not suit the matrix, or fails, gives way to the next in the plan.
/// - A multigrid hierarchy is reused until its extra iterations have cost as much as a setup.
///
/// Costs are counted in iterations and never in time, so that a run can be repeated. All but the
/// accessors is collective.
class LinearSolver {
 public:
  /// See KrylovSolver for `symmetric`.
  LinearSolver(const Matrix& A, SolverPlan plan, std::optional<Matrix> symmetric = std::nullopt);

  /// Builds the first candidate that suits the present values. Throws if none does.
  void setup();

  /// Takes up new values as cheaply as the rule for reuse allows.
  void refresh();

  /// The goal's limit is on all candidates together. Each but the last also stops at its own.
  SolveResult solve(const ConstVector& b, const Vector& x, const Goal& goal);

  /// With the candidate in use, which is kept however slowly it goes. The goal must have a limit.
  SolveResult solve_without_fallback(const ConstVector& b, const Vector& x, const Goal& goal);

  /// z = M^-1 r, by the candidate in use. Each call counts as an iteration in the rule for reuse.
  void apply(const ConstVector& r, const Vector& z);

  /// The error in computing b - A x, about eps (|A| |x| + |b|), with a margin for a row's sum.
  double rounding_level(const ConstVector& x, double b_norm) const;

  const Matrix& matrix() const { return A_; }
  const SolverPlan& plan() const { return plan_; }

  /// The place in the plan of the candidate in use, and why the one before it was left.
  std::size_t position() const { return position_; }
  const std::string& fallback_reason() const { return fallback_reason_; }

  const SolverSettings& settings() const { return plan_.candidates[position_].settings; }
  std::vector<LevelSize> levels() const;
  GlobalIndex setups() const { return setups_; }

  /// A line for each candidate taken since the last setup, and for each that was left.
  const std::vector<std::string>& history() const { return history_; }

 private:
  void start_over_if_failed();
  void take(std::size_t position);
  void rebuild();
  void fall_back(const std::string& reason, int wasted_iterations);
  bool has_fallback_for(StopReason failure) const;
  std::optional<int> patience() const;
  int iteration_limit(const Goal& goal, int spent) const;
  SolveResult refine(const ConstVector& b, const Vector& x, const Goal& goal,
                     std::optional<int> patience);
  void count_iterations(const SolveResult& result);
  void count_applications();

  Matrix A_;
  std::optional<Matrix> symmetric_;
  SolverPlan plan_;
  std::unique_ptr<KrylovSolver> krylov_;
  Vector residual_, correction_;
  std::vector<std::string> history_;
  GlobalIndex setups_ = 0;

  // Fallback.
  std::size_t position_ = 0;
  std::string fallback_reason_;
  double iterations_until_retry_ = 0;  ///< Of the first candidate.
  bool last_solve_failed_ = false;

  // Reuse.
  bool stale_ = false;  ///< Whether the hierarchy was built from earlier values.
  std::optional<double> iterations_per_digit_;  ///< In its first solve that gained two digits.
  double extra_iterations_ = 0;                 ///< Beyond that rate, since then.
  GlobalIndex applications_ = 0;                ///< Calls of `apply` on the present values.
  GlobalIndex first_applications_ = 0;  ///< On the first values that the hierarchy was applied to.
};

}  // namespace flow3d
