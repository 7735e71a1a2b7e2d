#include "solvers/linear_solver.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/config.hpp"
#include "core/error.hpp"

namespace flow3d {
namespace {

/// No pass is asked for more than this: beyond it a method's estimate parts from the true residual,
/// and starting again from the true one does better.
constexpr double finest_pass = 1e-12;

std::unique_ptr<Iteration> make_iteration(const Matrix& A, const SolverSettings& wanted) {
  const SolverSettings settings = adapt(wanted, config::has_gpu).settings;
  if (settings.backend == Backend::kokkos) return make_kokkos_iteration(A, settings);
#if FLOW3D_HAS_HYPRE
  return make_hypre_iteration(A, settings);
#else
  throw bad_input(
      "this flow3d was built without hypre; choose the kokkos solver, or rebuild with "
      "-DFLOW3D_ENABLE_HYPRE=ON");
#endif
}

}  // namespace

const char* to_string(StopReason reason) {
  return std::array{"converged", "iteration limit", "stagnation", "breakdown"}.at(
      static_cast<int>(reason));
}

LinearSolver::LinearSolver(const Matrix& A, const SolverSettings& settings,
                           const std::optional<Matrix>& symmetric)
    : A_(A),
      max_iterations_(settings.max_iterations),
      iteration_(symmetric ? make_defect_correction(A, make_iteration(*symmetric, settings))
                           : make_iteration(A, settings)),
      residual_("solver::residual", A.rows.owned()),
      correction_("solver::correction", A.rows.owned()) {}

void LinearSolver::setup() { iteration_->setup(); }

/// The error in computing b - A x, about eps (|A| |x| + |b|), with a margin for a row's sum.
double LinearSolver::rounding_level(const ConstVector& x, double b_norm) const {
  absolute_row_sums(A_, correction_);
  scale_by(1, correction_, x, 0, correction_);
  return 4 * std::numeric_limits<double>::epsilon() * (norm(A_.comm(), correction_) + b_norm);
}

SolveResult LinearSolver::solve(const ConstVector& b, const Vector& x, double tolerance) {
  fill(x, 0);
  const double b_norm = norm(A_.comm(), b);
  if (b_norm == 0) return {};
  if (!std::isfinite(b_norm)) return {StopReason::breakdown, 0, b_norm};

  // Iterative refinement. One pass is usually enough.
  copy(b, residual_);
  double previous = 1;
  double target = tolerance;
  for (int iterations = 0, pass = 0;; ++pass) {
    // A later pass aims lower than it must, so that one which gains little is a sign of the end.
    const double gain = pass == 0 ? target : 0.25 * target / previous;
    const Stop stop{std::max(gain, finest_pass), max_iterations_ - iterations};
    const Attempt attempt = iteration_->solve(residual_, correction_, stop);
    iterations += attempt.iterations;
    axpby(1, correction_, 1, x);

    residual(A_, x, b, residual_);
    const double reached = norm(A_.comm(), residual_) / b_norm;
    if (!std::isfinite(reached)) return {StopReason::breakdown, iterations, reached};
    if (tolerance == to_rounding) target = std::min(rounding_level(x, b_norm) / b_norm, 1e-6);
    if (reached <= target) return {StopReason::converged, iterations, reached};
    if (iterations >= max_iterations_) return {StopReason::iteration_limit, iterations, reached};
    if (reached > 0.5 * previous) {
      return {attempt.broke_down ? StopReason::breakdown : StopReason::stagnation, iterations,
              reached};
    }
    previous = reached;
  }
}

}  // namespace flow3d
