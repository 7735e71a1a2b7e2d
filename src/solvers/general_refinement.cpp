// How a GeneralSolver reaches its tolerance: by corrections to x, for as long as the residual, the
// residual of the scaled rows, or the error calls for them.

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <utility>

#include "solvers/general_solver.hpp"

namespace flow3d {
namespace {

/// If max |b_i| lies between this and its inverse, Krylov dot products neither over- nor underflow.
constexpr double largest_ordinary = 1e30;

bool is_correctable(double residual) { return residual > 0 && std::isfinite(residual); }

/// The goal of a correction to x, with what is left of a limit on all iterations.
Goal correction(double tolerance, std::optional<int> limit, const Goal& whole,
                const SolveResult& so_far) {
  Goal part{tolerance, Start::from_zero, limit};
  if (limit) *part.max_iterations -= so_far.iterations;
  part.callback = continued(whole.callback, so_far.iterations, so_far.residual);
  return part;
}

/// What a correction for the scaled rows aims at, if the residual must still fall by `due`. The two
/// residuals usually fall together, so the first asks for little more than that.
double gain_for(int pass, double due) {
  if (pass == 0) return std::clamp(0.8 * due, 1e-8, 0.4);
  return std::clamp(0.25 * due, 1e-8, pass == 1 ? 0.1 : 1e-3);
}

}  // namespace

double GeneralSolver::unit_for(double size) {
  return std::ldexp(1.0, std::clamp(std::ilogb(size), -1000, 1000));
}

/// For a goal that has been made relative, and a b whose largest element has that size.
SolveResult GeneralSolver::solve_to(const ConstVector& b, const Vector& x, const Goal& goal,
                                    double size) {
  const bool as_given = !properties_.negative && !null_space_.exists() && size < largest_ordinary &&
                        size > 1 / largest_ordinary;
  SolveResult result =
      as_given || size == 0 ? solver_->solve(b, x, goal) : refine(b, x, goal, unit_for(size));
  if (!result.converged()) {
    failure_ = fmt::format("no convergence to {:g}: {} (by the method's own count, {:.2e}). {}",
                           goal.tolerance, describe(result), result.estimated_residual,
                           advice(result, goal, b, x));
    return result;
  }
  if (size == 0 || result.residual < goal.absolute_tolerance) return result;
  if (!trusts_residual()) refine_error(b, x, goal, unit_for(size), result);
  const double scaled = refine_scaled_rows(b, x, goal, unit_for(size), result);
  if (!result.converged()) {
    failure_ = fmt::format(
        "no convergence to {:g}: {}, but of {:.2e} with each row divided by its size. Scale the "
        "rows alike, or loosen the tolerance",
        goal.tolerance, describe(result), scaled);
  }
  return result;
}

/// |v| / unit, without overflow for a v of about that size.
double GeneralSolver::norm_in(double unit, const ConstVector& v) {
  const Vector scaled = arena_.take<double>("solver::scaled", v.size());
  axpby(A_.space, 1 / unit, v, 0, scaled);
  return norm(A_.space, A_.comm(), scaled);
}

double GeneralSolver::relative_norm(const ConstVector& r, const ConstVector& b, double b_unit) {
  const double r_norm = norm_in(b_unit, r);
  return r_norm / norm_in(b_unit, b);
}

/// A small residual means a small error with a multigrid that interpolates the smooth errors. A
/// matrix that has needed another method is often so ill-conditioned that it does not.
bool GeneralSolver::trusts_residual() const {
  return solver_->position() == 0 || (settings().preconditioner == Preconditioning::amg &&
                                      properties_.may_be_definite() && !properties_.scaling.any());
}

/// Brings out errors that leave little residual, such as the level behind a barrier. It corrects x
/// until a correction is below the root of the tolerance, relative to x, or cannot be found.
void GeneralSolver::refine_error(const ConstVector& b, const Vector& x, const Goal& goal,
                                 double b_unit, SolveResult& result) {
  constexpr int most_passes = 3;
  constexpr double gain = 1e-3;
  const Vector r = arena_.take<double>("solver::residual", b.size());
  const Vector dx = arena_.take<double>("solver::correction", b.size());
  const auto largest = [&](const ConstVector& v) {
    return extremes(A_.space, A_.comm(), v).magnitude();
  };
  const int limit = std::min(4 * result.iterations + 100, goal.max_iterations.value_or(INT_MAX));
  residual(A_, x, b, r);
  for (int pass = 0; pass < most_passes && result.iterations < limit; ++pass) {
    const double unit = unit_for(largest(r));
    axpby(A_.space, 0, r, 1 / unit, r);
    null_space_.remove_imbalance(r);
    const SolveResult last =
        solver_->solve_without_fallback(r, dx, correction(gain, limit, goal, result));
    result.iterations += last.iterations;
    if (!last.converged()) return;
    null_space_.set_datum(dx);
    axpby(A_.space, properties_.negative ? -unit : unit, dx, 1, x);
    residual(A_, x, b, r);
    result.residual = relative_norm(r, b, b_unit);
    if (unit * largest(dx) <= std::sqrt(goal.tolerance) * largest(x)) return;
  }
}

/// Rows with large entries, such as penalty rows, can dominate |b|, and the tolerance then says
/// nothing about the other rows. So this refines x until the tolerance also holds with each row
/// divided by its size, and returns that scaled residual. Once the large rows are solved to
/// rounding, the next correction works on the others.
double GeneralSolver::refine_scaled_rows(const ConstVector& b, const Vector& x, const Goal& goal,
                                         double b_unit, SolveResult& result) {
  constexpr int most_passes = 12;
  const Vector r = arena_.take<double>("solver::residual", b.size());
  const Vector dx = arena_.take<double>("solver::correction", b.size());
  for (int pass = 0;; ++pass) {
    residual(A_, x, b, r);
    if (pass > 0) result.residual = relative_norm(r, b, b_unit);
    null_space_.remove_imbalance(r);
    const double scaled = scaled_residual(A_, x, b, r, arena_);
    if (scaled <= goal.tolerance && result.residual <= goal.tolerance) {
      result.reason = StopReason::converged;
      return scaled;
    }
    const double largest = extremes(A_.space, A_.comm(), r).magnitude();
    if (result.iterations >= goal.max_iterations.value_or(result.iterations + 1))
      result.reason = StopReason::iteration_limit;
    if (result.converged() && (pass == most_passes || !is_correctable(largest)))
      result.reason = StopReason::stagnation;
    if (!result.converged()) return scaled;

    const double unit = unit_for(largest);
    axpby(A_.space, 0, r, 1 / unit, r);
    null_space_.remove_imbalance(r);
    const double tolerance = gain_for(pass, goal.tolerance / std::max(scaled, result.residual));
    const SolveResult last =
        solver_->solve(r, dx, correction(tolerance, goal.max_iterations, goal, result));
    result.iterations += last.iterations;
    if (last.residual < 1) axpby(A_.space, properties_.negative ? -unit : unit, dx, 1, x);
    if (!(last.residual < 0.5) || last.reason == StopReason::stopped) result.reason = last.reason;
    null_space_.set_datum(x);
  }
}

/// Iterative refinement: corrections are solved with regular_form() and a residual divided by
/// `unit`, and convergence is tested with the original A.
SolveResult GeneralSolver::refine(const ConstVector& b, const Vector& x, const Goal& goal,
                                  double unit) {
  const Vector r = arena_.take<double>("solver::residual", b.size());
  const Vector dx = arena_.take<double>("solver::correction", b.size());
  axpby(A_.space, 1 / unit, b, 0, r);
  const double b_norm = norm(A_.space, A_.comm(), r);
  const double room = null_space_.tolerance_left(r, unit, goal.tolerance);
  if (goal.start == Start::from_zero) fill(A_.space, x, 0);

  SolveResult result{StopReason::converged, 0, HUGE_VAL, 1, 1};
  for (int pass = 0;; ++pass) {
    null_space_.set_datum(x);
    residual(A_, x, b, r);
    axpby(A_.space, 0, r, 1 / unit, r);
    const double previous = std::exchange(result.residual, norm(A_.space, A_.comm(), r) / b_norm);
    if (pass == 0) result.initial_residual = result.estimated_residual = result.residual;
    if (result.residual <= goal.tolerance) {
      result.reason = StopReason::converged;
      return result;
    }
    if (result.converged() && !(result.residual < 0.9 * previous))
      result.reason = StopReason::stagnation;
    if (!result.converged()) return result;

    null_space_.remove_imbalance(r);
    const double tolerance = std::min(0.25 * room / result.residual, 0.1);
    const SolveResult last =
        solver_->solve(r, dx, correction(tolerance, goal.max_iterations, goal, result));
    axpby(A_.space, properties_.negative ? -unit : unit, dx, 1, x);
    result.reason = last.reason;
    result.iterations += last.iterations;
    result.estimated_residual = last.estimated_residual * result.residual;
  }
}

}  // namespace flow3d
