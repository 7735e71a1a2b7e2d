#include "solvers/linear_solver.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/config.hpp"
#include "core/error.hpp"
#include "core/log.hpp"

namespace flow3d {
namespace {

/// No pass is asked for more than this: beyond it a method's estimate parts from the true residual,
/// and starting again from the true one does better.
constexpr double finest_pass = 1e-12;

std::unique_ptr<Iteration> make_iteration(const Matrix& A, const SolverSettings& settings) {
  if (uses_own_multigrid(settings)) return make_multigrid_iteration(A, settings);
  if (settings.backend == Backend::kokkos) return make_kokkos_iteration(A, settings);
#if FLOW3D_HAS_HYPRE
  return make_hypre_iteration(A, settings);
#else
  throw bad_input(
      "this flow3d was built without hypre; choose the kokkos solver, or rebuild with "
      "-DFLOW3D_ENABLE_HYPRE=ON");
#endif
}

std::optional<StopReason> reason_to_give_up(const SolveResult& result, const Attempt& last,
                                            int most_iterations, bool stuck) {
  if (!std::isfinite(result.residual)) return StopReason::breakdown;
  if (result.iterations >= most_iterations) return StopReason::iteration_limit;
  if (!stuck) return std::nullopt;
  return last.broke_down ? StopReason::breakdown : StopReason::stagnation;
}

}  // namespace

const char* to_string(StopReason reason) {
  return std::array{"converged", "iteration limit", "stagnation", "breakdown"}.at(
      static_cast<int>(reason));
}

std::string describe(const SolveResult& result) {
  return fmt::format("{} after {} iterations, at a residual of {:.2e}", to_string(result.reason),
                     result.iterations, result.residual);
}

LinearSolver::LinearSolver(const Matrix& A, const SolverSettings& settings,
                           const std::optional<Matrix>& symmetric)
    : A_(A),
      preferred_{adapt(settings, config::has_gpu).settings, nullptr},
      residual_("solver::residual", A.rows.owned()),
      correction_("solver::correction", A.rows.owned()) {
  const SolverSettings& adapted = preferred_.settings;
  preferred_.iteration = symmetric && !uses_own_multigrid(adapted)
                             ? make_defect_correction(A, make_iteration(*symmetric, adapted))
                             : make_iteration(A, adapted);
}

void LinearSolver::setup() {
  preferred_.iteration->setup();
  substitute_if_needed();
}

void LinearSolver::refresh() {
  preferred_.iteration->refresh();
  substitute_if_needed();
}

void LinearSolver::substitute_if_needed() {
  const std::string objection = preferred_.iteration->objection();
  substituted_ = !objection.empty() && preferred_.settings.may_substitute;
  if (!substituted_) return;
  if (!substitute_.iteration) {
    substitute_.settings = substitute_for(preferred_.settings);
    substitute_.iteration = make_iteration(A_, substitute_.settings);
    warn("a matrix does not suit flow3d's multigrid: {}. Such ones go to {}", objection,
         describe(substitute_.settings));
  }
  substitute_.iteration->setup();
}

double LinearSolver::rounding_level(const ConstVector& x, double b_norm) const {
  absolute_row_sums(A_, correction_);
  scale_by(1, correction_, x, 0, correction_);
  return 4 * std::numeric_limits<double>::epsilon() * (norm(A_.comm(), correction_) + b_norm);
}

SolveResult LinearSolver::solve(const ConstVector& b, const Vector& x, double tolerance,
                                Start start, std::optional<int> limit) {
  const double b_norm = norm(A_.comm(), b);
  if (b_norm == 0 || !std::isfinite(b_norm)) {
    fill(x, 0);
    return {b_norm == 0 ? StopReason::converged : StopReason::breakdown, 0, b_norm, b_norm, b_norm};
  }
  const int most = limit.value_or(settings().max_iterations);
  SolveResult result{StopReason::converged, 0, 1, 1, 1};
  double target = tolerance;
  const auto measure = [&] {
    residual(A_, x, b, residual_);
    result.residual = norm(A_.comm(), residual_) / b_norm;
    if (tolerance == to_rounding) target = std::min(rounding_level(x, b_norm) / b_norm, 1e-6);
  };
  if (start == Start::from_x) {
    measure();
    result.initial_residual = result.estimated_residual = result.residual;
    if (result.residual <= target) return result;
  }

  // Iterative refinement. One pass is usually enough.
  for (int pass = 0;; ++pass) {
    // A later pass aims lower than it must, so that one which gains little is a sign of the end.
    const double previous = result.residual;
    const double gain = (pass == 0 ? 1 : 0.25) * target / previous;
    const Stop stop{std::max(gain, finest_pass), most - result.iterations};
    const bool from_zero = pass == 0 && start == Start::from_zero;
    const Attempt attempt = from_zero ? in_use().iteration->solve(b, x, stop)
                                      : in_use().iteration->solve(residual_, correction_, stop);
    result.iterations += attempt.iterations;
    result.estimated_residual = attempt.estimate * previous;
    if (!from_zero) axpby(1, correction_, 1, x);

    measure();
    if (result.residual <= target) return result;
    // A first pass from a guess may have had little left to do.
    const bool stuck = result.residual > 0.5 * previous && (pass > 0 || from_zero);
    if (const auto reason = reason_to_give_up(result, attempt, most, stuck)) {
      result.reason = *reason;
      return result;
    }
  }
}

}  // namespace flow3d
