#pragma once

#include "solvers/guesses.hpp"
#include "solvers/linear_solver.hpp"

namespace flow3d {

/// Solves one system after another, on one pattern, and reuses hierarchies and earlier solutions.
/// It counts iterations and never time, so that a run can be repeated. All is collective.
class SequenceSolver {
 public:
  SequenceSolver(const Matrix& A, const SolverSettings& settings,
                 const std::optional<Matrix>& symmetric = std::nullopt);

  /// Takes up the matrix's present values.
  void update();

  /// Systems of one kind, such as those of each step's first Newton iteration, guess from each
  /// other's solutions. Only the first few kinds do.
  SolveResult solve(const ConstVector& b, const Vector& x, double tolerance, int kind);

  GlobalIndex setups() const { return setups_; }

 private:
  void set_up();
  void keep_score(const SolveResult& result);

  LinearSolver solver_;
  bool keeps_hierarchy_;
  std::vector<std::unique_ptr<Guesses>> guesses_;  ///< By kind.
  GlobalIndex setups_ = 0;
  bool fresh_ = false;           ///< Whether the hierarchy was built from the present values.
  std::optional<double> pace_;   ///< Iterations for each digit, when it was.
  double extra_iterations_ = 0;  ///< Beyond that pace, since then.
};

}  // namespace flow3d
