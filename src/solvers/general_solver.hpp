#pragma once

#include "solvers/singularity.hpp"

namespace flow3d {

/// Solves with any square matrix: it looks at the values, chooses a method, and takes care of a
/// negative diagonal, closed regions, and a b of extreme size. All is collective.
class GeneralSolver {
 public:
  GeneralSolver(Matrix A, Request request);

  void setup() { take_values(&Ladder::setup); }
  void refresh() { take_values(ready_ ? &Ladder::refresh : &Ladder::setup); }

  /// Throws if the system is inconsistent.
  SolveResult solve(const ConstVector& b, const Vector& x, const Goal& goal);

  /// Lines on the matrix, the datum and the methods taken. Not collective, nor is the next.
  std::vector<std::string> notes() const;

  /// Why the last solve failed, and what to do. Empty if it did not.
  const std::string& failure() const { return failure_; }

  std::vector<LevelSize> levels() const;

  /// Of the method in use, after a setup.
  const SolverSettings& settings() const { return ladder_.solver().settings(); }

 private:
  void take_values(void (Ladder::*update)(const Matrix&, std::vector<Candidate>));
  Matrix regular_form();
  double largest_element(const ConstVector& v, const char* name) const;
  SolveResult refine(const ConstVector& b, const Vector& x, const Goal& goal, double unit);
  double level_rows(const ConstVector& b, const Vector& x, const Goal& goal, double b_unit,
                    SolveResult& result);
  std::string advice(const SolveResult& result, const Goal& goal, const ConstVector& b,
                     const ConstVector& x) const;

  Matrix A_;
  Request request_;
  Arena arena_;
  Character character_;
  Singularity singularity_;
  Vector changed_values_;  ///< Negated or grounded, if the matrix needs that.
  Ladder ladder_;
  bool ready_ = false;
  std::string warning_, failure_;
};

}  // namespace flow3d
