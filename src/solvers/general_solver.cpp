#include "solvers/general_solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <climits>
#include <cmath>
#include <utility>

#include "core/error.hpp"

namespace flow3d {
namespace {

/// If max |b_i| lies between this and its inverse, Krylov dot products neither over- nor underflow.
constexpr double largest_ordinary = 1e30;

/// A power of 2 near the size, so that scaling by it is exact.
double unit_for(double size) { return std::ldexp(1.0, std::clamp(std::ilogb(size), -1000, 1000)); }

bool is_correctable(double residual) { return residual > 0 && std::isfinite(residual); }

/// The goal of a correction to x, with what is left of a limit on all iterations.
Goal correction(double tolerance, std::optional<int> limit, const Goal& whole,
                const SolveResult& so_far) {
  Goal part{tolerance, Start::from_zero, limit};
  if (limit) *part.max_iterations -= so_far.iterations;
  part.callback = continued(whole.callback, so_far.iterations, so_far.residual);
  return part;
}

bool same_methods(const SolverPlan& a, const SolverPlan& b) {
  return std::equal(a.candidates.begin(), a.candidates.end(), b.candidates.begin(),
                    b.candidates.end(), [](const Candidate& x, const Candidate& y) {
                      return describe(x.settings) == describe(y.settings);
                    });
}

}  // namespace

GeneralSolver::GeneralSolver(Matrix A, const Request& request, int first_index)
    : A_(std::move(A)),
      request_(checked(request)),
      first_index_(first_index),
      null_space_(first_index, arena_) {
  if (A_.rows.total() == 0) throw bad_input("the matrix has no rows on any rank");
  // A long basis solves more systems, and in a small one costs little memory.
  request_.restart = A_.rows.total() <= 100'000 ? 200 : 50;
  check_whole_nodes(request_.block_size.value_or(1));
}

void GeneralSolver::check_whole_nodes(int block_size) const {
  collectively(A_.comm(), [&] {
    if (A_.rows.owned() % block_size == 0) return;
    throw bad_input(fmt::format("rank {} has {} rows, which is no multiple of the block size {}",
                                A_.rows.rank, A_.rows.owned(), block_size));
  });
}

void GeneralSolver::set_near_null_space(std::vector<ConstVector> vectors) {
  for (const ConstVector& vector : vectors) largest_element(vector, "a near-null vector");
  request_.near_null_space = std::move(vectors);
  ready_ = false;
  solver_.reset();
}

void GeneralSolver::check_ready() const {
  if (!ready_) throw bad_input("the solver is not set up; call setup() first");
}

void GeneralSolver::take_values(bool only_refresh) {
  ready_ = false;
  warning_ = failure_ = "";
  const RowStatistics statistics = row_statistics(A_, arena_);
  properties_ = properties_of(A_, statistics, first_index_, arena_);
  properties_.block_size = request_.block_size.value_or(properties_.block_size);
  if (!request_.near_null_space.empty()) check_whole_nodes(properties_.block_size);
  SolverPlan plan = make_plan(properties_, request_);
  null_space_.find(A_, statistics);
  const Matrix regular = regular_form();

  const bool same = solver_ && same_methods(solver_->plan(), plan) &&
                    solver_->matrix().values.data() == regular.values.data();
  if (global_min(A_.comm(), same ? 1 : 0) == 0) solver_.emplace(regular, std::move(plan));
  only_refresh ? solver_->refresh() : solver_->setup();
  null_space_.find_null_vector(regular, *solver_);
  ready_ = true;
}

Matrix GeneralSolver::regular_form() {
  if (!properties_.negative && !null_space_.needs_grounding()) return A_;
  if (changed_values_.size() == 0) changed_values_ = Vector("solver::values", A_.values.size());
  Matrix changed = A_;
  changed.values = changed_values_;
  axpby(A_.space, properties_.negative ? -1 : 1, A_.values, 0, changed.values);
  if (null_space_.needs_grounding()) null_space_.ground(changed);
  return changed;
}

double GeneralSolver::largest_element(const ConstVector& v, const char* name) const {
  const double largest = extremes(A_.space, A_.comm(), v).magnitude();
  if (std::isfinite(largest)) return largest;
  const std::vector<double> own = to_host(v);
  const auto bad = std::find_if(own.begin(), own.end(), [](double a) { return !std::isfinite(a); });
  const GlobalIndex row = global_min(
      A_.comm(), bad == own.end() ? A_.rows.total() : A_.rows.first() + (bad - own.begin()));
  throw bad_input(fmt::format("{} is not finite in row {}", name, row + first_index_));
}

void GeneralSolver::apply(const ConstVector& r, const Vector& z) {
  if (properties_.zero_row && !request_.preconditioner) {
    throw bad_input(fmt::format(
        "flow3d has no preconditioner for a matrix that is {}. Give it a block without those",
        describe(properties_)));
  }
  solver_->apply(r, z);
  if (properties_.negative) axpby(A_.space, 0, z, -1, z);
}

SolveResult GeneralSolver::solve(const ConstVector& b, const Vector& x, const Goal& goal) {
  check_ready();
  failure_.clear();
  double size = largest_element(b, "the right-hand side");
  if (goal.start == Start::from_x) largest_element(x, "the first guess");
  warning_ = null_space_.warning(b);

  ConstVector reachable = b;
  if (goal.project && null_space_.exists() && size > 0) {
    reachable = projected(b, unit_for(size), goal.tolerance);
    size = largest_element(reachable, "the right-hand side");
  }
  SolveResult result = solve_to(
      reachable, x, size > 0 ? made_relative(goal, reachable, x, unit_for(size)) : goal, size);
  result.warnings = warnings();
  return result;
}

ConstVector GeneralSolver::projected(const ConstVector& b, double b_unit, double tolerance) {
  const Vector part = arena_.take<double>("solver::projected", b.size());
  axpby(A_.space, 1 / b_unit, b, 0, part);
  const double removed = null_space_.project(A_, part);
  axpby(A_.space, 0, part, b_unit, part);
  if (removed > tolerance) {
    warning_ = fmt::format("a part of b, with {:.2e} of its norm, has no solution and was left out",
                           removed);
  }
  return part;
}

/// The same goal, with the absolute tolerance over |b|, and the tolerance no smaller than that.
Goal GeneralSolver::made_relative(Goal goal, const ConstVector& b, const Vector& x, double b_unit) {
  if (goal.absolute_tolerance == 0) return goal;
  goal.absolute_tolerance = goal.absolute_tolerance / b_unit / norm_in(b_unit, b);
  goal.tolerance = std::max({goal.tolerance, goal.absolute_tolerance, DBL_MIN});
  if (goal.tolerance >= 1 && goal.start == Start::from_zero) {
    fill(A_.space, x, 0);
    goal.start = Start::from_x;  // Which is then found to be good enough.
  }
  return goal;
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
    // The two residuals usually fall together, so the first pass asks for little more than is due.
    const double due = goal.tolerance / std::max(scaled, result.residual);
    const double tolerance = pass == 0 ? std::clamp(0.8 * due, 1e-8, 0.4)
                                       : std::clamp(0.25 * due, 1e-8, pass == 1 ? 0.1 : 1e-3);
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

std::string GeneralSolver::advice(const SolveResult& result, const Goal& goal, const ConstVector& b,
                                  const ConstVector& x) const {
  if (result.reason == StopReason::stopped) return "The callback asked for that";
  if (result.iterations == goal.max_iterations) return "Raise the limit on iterations";
  if (null_space_.hides_imbalance() && !goal.project) {
    return "The matrix is singular, and this right-hand side may have no solution; ask for it to "
           "be projected, or give one row of "
           "each closed region a fixed value or some storage";
  }
  const double b_norm = norm(A_.space, A_.comm(), b);
  const double rounding = solver_->rounding_level(x, b_norm) / b_norm;
  if (result.residual <= rounding) {
    return fmt::format(
        "Rounding alone can leave {:.0e} with this x: loosen the tolerance, or else the matrix is "
        "nearly singular",
        rounding);
  }
  if (request_.method || request_.preconditioner || request_.amg.any()) {
    return "Leave the method and the preconditioner to flow3d, which then tries several";
  }
  return fmt::format(
      "The matrix is {}. It may be nearly singular, or {}; a sparse direct solver suits it better "
      "than an iteration",
      describe(properties_), properties_.zero_row ? "need its rows reordered" : "indefinite");
}

std::vector<std::string> GeneralSolver::notes() const {
  if (!ready_) return {};
  std::vector<std::string> lines{"matrix     " + describe(properties_)};
  if (null_space_.exists()) lines.push_back("datum      " + null_space_.datum());
  lines.insert(lines.end(), solver_->history().begin(), solver_->history().end());
  if (!warning_.empty()) lines.push_back("warning: " + warning_);
  return lines;
}

std::vector<std::string> GeneralSolver::warnings() const {
  std::vector<std::string> texts = solver_->plan().candidates[solver_->position()].replacements;
  if (solver_->position() > 0) {
    texts.push_back(
        fmt::format("a slower method has taken over, since {}", solver_->fallback_reason()));
  }
  if (!warning_.empty()) texts.push_back(warning_);
  return texts;
}

std::vector<LevelSize> GeneralSolver::levels() const {
  return ready_ ? solver_->levels() : std::vector<LevelSize>();
}

}  // namespace flow3d
