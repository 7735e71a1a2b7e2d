#include "solvers/sequence_solver.hpp"

#include <algorithm>
#include <cmath>

namespace flow3d {
namespace {

/// For flow3d's multigrid and for BoomerAMG alike.
constexpr double iterations_per_setup = 15;

/// Each costs four vectors, and a third kind gains nothing on SPE10.
constexpr int kinds_that_guess = 2;

/// A solve that gains fewer digits says little about its pace.
constexpr double fewest_telling_digits = 2;
constexpr double most_digits = 16;

double digits_between(double start, double end) {
  return std::clamp(std::log10(start / end), 0.0, most_digits);
}

}  // namespace

SequenceSolver::SequenceSolver(const Matrix& A, const SolverSettings& settings,
                               const std::optional<Matrix>& symmetric)
    : solver_(A, settings, symmetric),
      keeps_hierarchy_(settings.reuse && settings.preconditioner == Preconditioning::amg) {
  for (int kind = 0; settings.reuse && kind < kinds_that_guess; ++kind) {
    guesses_.push_back(std::make_unique<Guesses>(A));
  }
}

void SequenceSolver::set_up() {
  solver_.setup();
  ++setups_;
  fresh_ = true;
  pace_.reset();
  extra_iterations_ = 0;
}

// Renting until the rent has reached the price costs at most twice as much as knowing the future.
void SequenceSolver::update() {
  if (!keeps_hierarchy_ || setups_ == 0 || extra_iterations_ >= iterations_per_setup) {
    return set_up();
  }
  solver_.refresh();
  fresh_ = solver_.substituted();  // A substitute is set up each time.
  setups_ += fresh_ ? 1 : 0;
}

void SequenceSolver::keep_score(const SolveResult& result) {
  if (result.iterations == 0) return;
  const double digits = digits_between(result.initial_residual, result.residual);
  if (!pace_ && digits >= fewest_telling_digits) pace_ = result.iterations / digits;
  if (!pace_) return;
  extra_iterations_ = std::max(extra_iterations_ + result.iterations - *pace_ * digits, 0.0);
}

SolveResult SequenceSolver::solve(const ConstVector& b, const Vector& x, double tolerance,
                                  int kind) {
  Guesses* guesses = kind < static_cast<int>(guesses_.size()) ? guesses_[kind].get() : nullptr;
  const Start start = guesses != nullptr && guesses->guess(b, x) ? Start::from_x : Start::from_zero;

  // An old hierarchy may be useless, and gets only so long to show that it is not.
  std::optional<int> limit;
  if (!fresh_) {
    const double expected = pace_.value_or(1) * digits_between(1, tolerance);
    limit = std::min(static_cast<int>(2 * expected + iterations_per_setup),
                     solver_.settings().max_iterations);
  }
  SolveResult result = solver_.solve(b, x, tolerance, start, limit);
  int wasted = 0;
  if (!fresh_ && !result.converged()) {
    wasted = result.iterations;
    set_up();
    result = solver_.solve(b, x, tolerance, result.residual < 1 ? Start::from_x : Start::from_zero);
  }

  keep_score(result);
  if (guesses != nullptr && result.converged() && result.iterations > 0) guesses->remember(x);
  result.iterations += wasted;
  return result;
}

}  // namespace flow3d
