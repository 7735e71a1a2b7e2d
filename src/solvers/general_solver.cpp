#include "solvers/general_solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "core/error.hpp"

namespace flow3d {
namespace {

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
