#include "solvers/ladder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"

namespace flow3d {
namespace {

/// An x that has diverged has a high rounding level too, so only a residual below this counts.
constexpr double nearly_solved = 1e-4;

/// A stale hierarchy gets twice the iterations that it took when fresh, and this many more.
constexpr int grace_iterations = 30;

}  // namespace

bool Ladder::holds(const Matrix& A, const Candidate& candidate) const {
  if (!solver_) return false;
  const SolverSettings& held = solver_->settings();
  const SolverSettings& wanted = candidate.settings;
  const bool same = A.values.data() == A_.values.data() && held.backend == wanted.backend &&
                    held.method == wanted.method && held.preconditioner == wanted.preconditioner;
  return global_min(A.comm(), same ? 1 : 0) == 1;
}

void Ladder::setup(const Matrix& A, std::vector<Candidate> candidates) {
  if (global_max(A.comm(), A.values.data() != A_.values.data() ? 1 : 0) == 1) solver_.reset();
  A_ = A;
  candidates_ = std::move(candidates);
  history_.clear();
  take(0);
}

void Ladder::refresh(const Matrix& A, std::vector<Candidate> candidates) {
  if (in_vain_ || candidates.size() != candidates_.size() || !holds(A, candidates[rung_])) {
    return setup(A, std::move(candidates));
  }
  solver_->refresh();
  stale_ = solver_->settings().preconditioner == Preconditioning::amg;
  leave_if_unsuited();
}

void Ladder::take(std::size_t rung) {
  const Candidate& candidate = candidates_[rung];
  if (!holds(A_, candidate)) solver_ = std::make_unique<LinearSolver>(A_, candidate.settings);
  rung_ = rung;
  in_vain_ = stale_ = false;
  fresh_iterations_ = 0;
  history_.push_back(fmt::format("method     {}, since {}", describe_method(candidate.settings),
                                 candidate.reason));
  for (const std::string& text : candidate.replacements) history_.push_back("warning: " + text);
  solver_->setup();
  leave_if_unsuited();
}

void Ladder::leave_if_unsuited() {
  const std::string objection = solver_->objection();
  if (objection.empty()) return;
  if (rung_ + 1 == candidates_.size()) {
    throw bad_input(fmt::format(
        "the matrix does not suit the amg of the kokkos solver: {}. Leave the choice to flow3d, or "
        "ask for the preconditioner ilu",
        objection));
  }
  history_.push_back("left       since the matrix does not suit it: " + objection);
  take(rung_ + 1);
}

/// The iterations for the method in use, after others have spent some.
int Ladder::allowance(const Goal& goal, int spent) const {
  const int own = solver_->settings().max_iterations;
  const int left = goal.max_iterations ? *goal.max_iterations - spent : own;
  if (stale_) return std::min({left, own, 2 * fresh_iterations_ + grace_iterations});
  return rung_ + 1 == candidates_.size() ? left : std::min(left, own);
}

SolveResult Ladder::solve(const ConstVector& b, const Vector& x, const Goal& goal) {
  if (in_vain_) setup(A_, candidates_);
  const auto attempt = [&](Start start, int spent) {
    const SolveResult own = solver_->solve(b, x, goal.tolerance, start, allowance(goal, spent));
    if (!stale_) fresh_iterations_ = std::max(fresh_iterations_, own.iterations);
    return own;
  };
  const auto next_rung = [&] { return stale_ ? rung_ : rung_ + 1; };
  SolveResult result = attempt(goal.start, 0);
  while (!result.converged() && next_rung() < candidates_.size() &&
         result.iterations != goal.max_iterations) {
    const double b_norm = norm(A_.comm(), b);
    const double rounding = solver_->rounding_level(x, b_norm) / b_norm;
    if (!stale_ && result.residual < std::min(nearly_solved, rounding)) break;

    // An x may have a fair residual, and yet have run so far along a null vector that its own
    // rounding would stop every later method.
    const bool worth_keeping = result.residual < 1 && rounding < goal.tolerance;
    if (stale_) history_.clear();  // It would grow with each of a run's thousands of refreshes.
    history_.push_back(
        fmt::format("left       {}for {}", stale_ ? "the old hierarchy, " : "", describe(result)));
    take(next_rung());
    const SolveResult earlier = result;
    result = attempt(worth_keeping ? Start::from_x : Start::from_zero, earlier.iterations);
    result.iterations += earlier.iterations;
    result.initial_residual = earlier.initial_residual;
  }
  in_vain_ = rung_ > 0 && !result.converged();
  return result;
}

}  // namespace flow3d
