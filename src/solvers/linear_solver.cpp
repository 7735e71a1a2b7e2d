#include "solvers/linear_solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "core/error.hpp"

namespace flow3d {
namespace {

/// What a setup costs, for flow3d's multigrid and for BoomerAMG alike.
constexpr double iterations_per_setup = 15;

/// BoomerAMG's setup and a short solve take as long as so many iterations of flow3d's multigrid.
constexpr int iterations_per_switch = 100;

/// The first candidate is tried again once a fallback has taken this many times the iterations that
/// were lost on the way to it. If it keeps failing, the tries add a tenth to the cost.
constexpr double retry_factor = 10;

/// No pass is asked for more than this: beyond it a method's estimate parts from the true residual,
/// and starting again from the true one does better.
constexpr double finest_pass = 1e-12;

/// A relative residual below this shows that the method works on the matrix.
constexpr double nearly_solved = 1e-4;

/// A solve to rounding must reach this at least, since an x that has diverged has a high rounding
/// level too.
constexpr double coarsest_rounding = 1e-6;

double digits_between(double start, double end) {
  return end < start ? std::min(std::log10(start / end), 16.0) : 0;
}

std::optional<StopReason> reason_to_give_up(const SolveResult& result, const KrylovResult& last,
                                            int limit, bool stuck) {
  if (!std::isfinite(result.residual)) return StopReason::breakdown;
  if (last.stopped) return StopReason::stopped;
  if (result.iterations >= limit) return StopReason::iteration_limit;
  if (!stuck && !last.too_slow) return std::nullopt;
  return last.broke_down ? StopReason::breakdown : StopReason::stagnation;
}

}  // namespace

const char* to_string(StopReason reason) {
  return std::array{"converged", "iteration limit", "stagnation", "breakdown", "stopped"}.at(
      static_cast<int>(reason));
}

std::string describe(const SolveResult& result) {
  return fmt::format("{} after {} iterations, at a residual of {:.2e}", to_string(result.reason),
                     result.iterations, result.residual);
}

LinearSolver::LinearSolver(const Matrix& A, SolverPlan plan, std::optional<Matrix> symmetric)
    : A_(A),
      symmetric_(std::move(symmetric)),
      plan_(std::move(plan)),
      krylov_(std::make_unique<KrylovSolver>(A, plan_.preferred(), symmetric_)),
      residual_("solver::residual", A.rows.owned()),
      correction_("solver::correction", A.rows.owned()) {}

void LinearSolver::setup() {
  history_.clear();
  iterations_until_retry_ = 0;
  take(0);
}

void LinearSolver::refresh() {
  if (setups_ == 0 || !krylov_ || (position_ > 0 && iterations_until_retry_ <= 0)) return setup();
  count_applications();
  const bool has_hierarchy = settings().preconditioner == Preconditioning::amg;
  if (!plan_.reuse || !has_hierarchy || extra_iterations_ >= iterations_per_setup) return rebuild();
  krylov_->preconditioner().refresh();
  stale_ = true;
  if (!krylov_->preconditioner().unsupported_reason().empty()) rebuild();
}

void LinearSolver::start_over_if_failed() {
  if (!krylov_ || (position_ > 0 && last_solve_failed_)) setup();
}

void LinearSolver::take(std::size_t position) {
  const Candidate& candidate = plan_.candidates[position];
  if (position != std::exchange(position_, position)) krylov_.reset();  // To free its memory first.
  if (!krylov_) krylov_ = std::make_unique<KrylovSolver>(A_, candidate.settings, symmetric_);
  history_.push_back(fmt::format("method     {}, since {}", describe_method(candidate.settings),
                                 candidate.reason));
  for (const std::string& text : candidate.replacements) history_.push_back("warning: " + text);
  last_solve_failed_ = false;
  rebuild();
}

void LinearSolver::rebuild() {
  krylov_->preconditioner().setup();
  ++setups_;
  stale_ = false;
  iterations_per_digit_.reset();
  extra_iterations_ = 0;
  applications_ = first_applications_ = 0;

  const std::string reason = krylov_->preconditioner().unsupported_reason();
  if (reason.empty()) return;
  if (position_ + 1 == plan_.candidates.size()) {
    throw bad_input(fmt::format(
        "the matrix does not suit the amg of the kokkos solver: {}. Leave the choice to flow3d, or "
        "ask for the preconditioner ilu",
        reason));
  }
  fall_back("the matrix does not suit flow3d's multigrid: " + reason, 0);
}

void LinearSolver::fall_back(const std::string& reason, int wasted_iterations) {
  history_.push_back("left       since " + reason);
  fallback_reason_ = reason;
  iterations_until_retry_ += retry_factor * (wasted_iterations + iterations_per_setup);
  take(position_ + 1);
}

bool LinearSolver::has_fallback_for(StopReason failure) const {
  const FallbackOn needed =
      failure == StopReason::breakdown ? FallbackOn::breakdown : FallbackOn::any_failure;
  return position_ + 1 < plan_.candidates.size() &&
         plan_.candidates[position_ + 1].fallback_on >= needed;
}

/// Only a multigrid is held to a pace, since other methods have long plateaus. So has BoomerAMG on
/// a system such as a slender beam, where no other method does better.
std::optional<int> LinearSolver::patience() const {
  if (settings().backend == Backend::hypre && settings().block_size > 1) return std::nullopt;
  if (settings().preconditioner != Preconditioning::amg ||
      !has_fallback_for(StopReason::stagnation))
    return std::nullopt;
  const SolverSettings& next = plan_.candidates[position_ + 1].settings;
  return uses_own_multigrid(settings()) && next.preconditioner == Preconditioning::amg
             ? iterations_per_switch
             : settings().max_iterations;
}

/// For the candidate in use, after others have spent some iterations.
int LinearSolver::iteration_limit(const Goal& goal, int spent) const {
  const int own = settings().max_iterations;
  const int left = goal.max_iterations ? *goal.max_iterations - spent : own;
  if (!stale_) return position_ + 1 == plan_.candidates.size() ? left : std::min(left, own);

  // An old hierarchy may be useless, and gets only so long to show that it is not.
  const double expected = iterations_per_digit_.value_or(1) * digits_between(1, goal.tolerance);
  return std::min({left, own, static_cast<int>(2 * expected + iterations_per_setup)});
}

SolveResult LinearSolver::solve(const ConstVector& b, const Vector& x, const Goal& goal) {
  start_over_if_failed();
  const auto attempt = [&](Start start, int spent) {
    Goal part{goal.tolerance, start, iteration_limit(goal, spent)};
    part.callback = continued(goal.callback, spent, 1);
    SolveResult result = refine(b, x, part, patience());
    count_iterations(result);
    return result;
  };

  SolveResult last = attempt(goal.start, 0);
  const SolveResult first = last;
  int spent = last.iterations;
  const auto has_failed = [&] { return !last.converged() && last.reason != StopReason::stopped; };
  while (has_failed() && spent != goal.max_iterations &&
         (stale_ || has_fallback_for(last.reason))) {
    Start start = last.residual < 1 ? Start::from_x : Start::from_zero;
    if (stale_) {
      history_ = {"left       the old hierarchy, for " + describe(last)};
      take(position_);
    } else {
      const double b_norm = norm(A_.space, A_.comm(), b);
      const double rounding = rounding_level(x, b_norm) / b_norm;
      if (last.residual < std::min(nearly_solved, rounding)) break;  // No method would do better.

      // An x may have a fair residual, and yet have run so far along a null vector that its own
      // rounding would stop every later method.
      if (rounding >= (goal.tolerance == to_rounding ? coarsest_rounding : goal.tolerance))
        start = Start::from_zero;
      fall_back(fmt::format("{} ended in {}", to_string(settings().method), describe(last)),
                last.iterations);
    }
    last = attempt(start, spent);
    spent += last.iterations;
  }
  last_solve_failed_ = has_failed();
  if (last_solve_failed_) iterations_until_retry_ = 0;
  last.iterations = spent;
  last.initial_residual = first.initial_residual;
  return last;
}

SolveResult LinearSolver::solve_without_fallback(const ConstVector& b, const Vector& x,
                                                 const Goal& goal) {
  return refine(b, x, goal, std::nullopt);
}

void LinearSolver::apply(const ConstVector& r, const Vector& z) {
  start_over_if_failed();
  // BoomerAMG's old smoothers may diverge on new values, and only a solve would notice that.
  if (stale_ && settings().backend == Backend::hypre) rebuild();
  krylov_->preconditioner().apply(r, z);
  ++applications_;
}

/// The caller's residuals are unknown, so each set of values is taken to need as much as the first.
void LinearSolver::count_applications() {
  const GlobalIndex count = std::exchange(applications_, 0);
  if (count == 0) return;
  if (first_applications_ == 0) first_applications_ = count;
  extra_iterations_ =
      std::max(extra_iterations_ + static_cast<double>(count - first_applications_), 0.0);
}

void LinearSolver::count_iterations(const SolveResult& result) {
  constexpr double fewest_digits_for_a_rate = 2;
  if (result.iterations == 0) return;
  if (position_ > 0) iterations_until_retry_ -= result.iterations;
  const double digits = digits_between(result.initial_residual, result.residual);
  if (!iterations_per_digit_ && digits >= fewest_digits_for_a_rate)
    iterations_per_digit_ = result.iterations / digits;
  if (!iterations_per_digit_) return;
  extra_iterations_ =
      std::max(extra_iterations_ + result.iterations - *iterations_per_digit_ * digits, 0.0);
}

/// Iterative refinement with the candidate in use. One pass is usually enough.
SolveResult LinearSolver::refine(const ConstVector& b, const Vector& x, const Goal& goal,
                                 std::optional<int> patience) {
  const int limit = goal.max_iterations.value();
  const double b_norm = norm(A_.space, A_.comm(), b);
  if (b_norm == 0 || !std::isfinite(b_norm)) {
    fill(A_.space, x, 0);
    return {b_norm == 0 ? StopReason::converged : StopReason::breakdown, 0, b_norm, b_norm, b_norm};
  }
  SolveResult result{StopReason::converged, 0, 1, 1, 1};
  double target = goal.tolerance;
  const auto meets_target = [&] {
    residual(A_, x, b, residual_);
    result.residual = norm(A_.space, A_.comm(), residual_) / b_norm;
    if (goal.tolerance == to_rounding)
      target = std::min(rounding_level(x, b_norm) / b_norm, coarsest_rounding);
    return result.residual <= target;
  };
  if (goal.start == Start::from_x) {
    const bool is_solved = meets_target();
    result.initial_residual = result.estimated_residual = result.residual;
    if (is_solved) return result;
  }

  for (int pass = 0;; ++pass) {
    // A later pass aims lower than it must, so that one which gains little is a sign of the end.
    const double previous = result.residual;
    const double gain = (pass == 0 ? 1 : 0.25) * target / previous;
    const StoppingCriterion stop{std::max(gain, finest_pass), limit - result.iterations, patience,
                                 continued(goal.callback, result.iterations, previous)};
    const bool from_zero = pass == 0 && goal.start == Start::from_zero;
    const KrylovResult krylov =
        from_zero ? krylov_->solve(b, x, stop) : krylov_->solve(residual_, correction_, stop);
    result.iterations += krylov.iterations;
    result.estimated_residual = krylov.estimate * previous;
    if (!from_zero) axpby(A_.space, 1, correction_, 1, x);
    if (meets_target()) return result;

    // A first pass from a guess may have had little left to do.
    const bool stuck = result.residual > 0.5 * previous && (pass > 0 || from_zero);
    const bool unsuited = krylov.broke_down && krylov.estimate > nearly_solved &&
                          has_fallback_for(StopReason::breakdown);
    if (const auto reason = reason_to_give_up(result, krylov, limit, stuck || unsuited)) {
      result.reason = *reason;
      return result;
    }
  }
}

double LinearSolver::rounding_level(const ConstVector& x, double b_norm) const {
  absolute_row_sums(A_, correction_);
  scale_by(A_.space, 1, correction_, x, 0, correction_);
  return 4 * std::numeric_limits<double>::epsilon() *
         (norm(A_.space, A_.comm(), correction_) + b_norm);
}

std::vector<LevelSize> LinearSolver::levels() const {
  return krylov_ ? krylov_->preconditioner().levels() : std::vector<LevelSize>();
}

}  // namespace flow3d
