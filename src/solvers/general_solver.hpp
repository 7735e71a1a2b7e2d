#pragma once

#include "solvers/null_space.hpp"

namespace flow3d {

/// Solves with any square matrix: it looks at the values, chooses a method, and takes care of a
/// negative diagonal, closed regions, and a b of extreme size. All is collective.
class GeneralSolver {
 public:
  /// Messages count the rows from `first_index`.
  GeneralSolver(Matrix A, const Request& request, int first_index = 0);

  /// Takes effect at the next setup.
  void set_near_null_space(std::vector<ConstVector> vectors);

  void setup() { take_values(false); }
  void refresh() { take_values(ready_); }

  /// Throws if the system is inconsistent, unless the goal projects b.
  SolveResult solve(const ConstVector& b, const Vector& x, const Goal& goal);

  /// z = M^-1 r, for the preconditioner in use.
  void apply(const ConstVector& r, const Vector& z);

  /// Throws unless a setup has succeeded. Not collective.
  void check_ready() const;

  bool is_symmetric() const { return !properties_.unsymmetric_row; }

  /// Describes the matrix, the datum and the methods tried. Like failure(), it is not collective.
  std::vector<std::string> notes() const;

  /// Why the last solve failed, and what to do. Empty if it did not.
  const std::string& failure() const { return failure_; }

  std::vector<LevelSize> levels() const;

  /// The settings of the method in use. Valid only after a setup.
  const SolverSettings& settings() const { return solver_->settings(); }

 private:
  /// A power of 2 near the size, so that scaling by it is exact.
  static double unit_for(double size);

  void take_values(bool only_refresh);
  Matrix regular_form();
  double largest_element(const ConstVector& v, const char* name) const;
  void check_whole_nodes(int block_size) const;
  ConstVector projected(const ConstVector& b, double b_unit, double tolerance);
  Goal made_relative(Goal goal, const ConstVector& b, const Vector& x, double b_unit);
  SolveResult solve_to(const ConstVector& b, const Vector& x, const Goal& goal, double size);
  std::vector<std::string> warnings() const;
  SolveResult refine(const ConstVector& b, const Vector& x, const Goal& goal, double unit);
  double refine_scaled_rows(const ConstVector& b, const Vector& x, const Goal& goal, double b_unit,
                            SolveResult& result);
  double norm_in(double unit, const ConstVector& v);
  double relative_norm(const ConstVector& r, const ConstVector& b, double b_unit);
  bool trusts_residual() const;
  void refine_error(const ConstVector& b, const Vector& x, const Goal& goal, double b_unit,
                    SolveResult& result);
  std::string advice(const SolveResult& result, const Goal& goal, const ConstVector& b,
                     const ConstVector& x) const;

  Matrix A_;
  Request request_;
  int first_index_;
  Arena arena_;
  MatrixProperties properties_;
  NullSpace null_space_;
  Vector changed_values_;  ///< Negated or grounded, if the matrix needs that.
  std::optional<LinearSolver> solver_;
  bool ready_ = false;
  std::string warning_, failure_;
};

}  // namespace flow3d
