#pragma once

#include "solvers/choice.hpp"
#include "solvers/linear_solver.hpp"

namespace flow3d {

/// Solves with the first candidate, and steps on to the next whenever one fails. All is collective.
class Ladder {
 public:
  /// Starts from the top, and keeps that method's memory if it has not changed.
  void setup(const Matrix& A, std::vector<Candidate> candidates);

  /// Stays with the method in use, if the matrix's arrays and the candidates are the same. A solve
  /// that finds the kept hierarchy slow builds a new one.
  void refresh(const Matrix& A, std::vector<Candidate> candidates);

  /// Each method but the last stops at its own limit, even if the goal allows more.
  SolveResult solve(const ConstVector& b, const Vector& x, const Goal& goal);

  /// The methods taken since the last setup, each with its reason, and why it was left.
  const std::vector<std::string>& history() const { return history_; }

  const LinearSolver& solver() const { return *solver_; }

 private:
  bool holds(const Matrix& A, const Candidate& candidate) const;
  void take(std::size_t rung);
  void leave_if_unsuited();
  int allowance(const Goal& goal, int spent) const;

  Matrix A_;
  std::vector<Candidate> candidates_;
  std::size_t rung_ = 0;
  bool in_vain_ = false;      ///< The last solve failed down here, so the next starts at the top.
  bool stale_ = false;        ///< A multigrid's hierarchy was built from earlier values.
  int fresh_iterations_ = 0;  ///< The most that a solve took before that.
  std::unique_ptr<LinearSolver> solver_;
  std::vector<std::string> history_;
};

}  // namespace flow3d
