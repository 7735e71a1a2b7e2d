#include "solvers/general_solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"

namespace flow3d {
namespace {

/// Between this and its inverse, the products in a Krylov method neither overflow nor vanish.
constexpr double largest_ordinary = 1e30;

/// A power of 2 near the size, so that scaling by it is exact.
double unit_for(double size) { return std::ldexp(1.0, std::clamp(std::ilogb(size), -1000, 1000)); }

}  // namespace

GeneralSolver::GeneralSolver(Matrix A, Request request)
    : A_(std::move(A)), request_(std::move(request)), singularity_(request_.first_index, arena_) {
  check_request(request_);
  if (A_.rows.total() == 0) throw bad_input("the matrix has no rows on any rank");
}

void GeneralSolver::take_values(void (Ladder::*update)(const Matrix&, std::vector<Candidate>)) {
  ready_ = false;
  warning_ = failure_ = "";
  const Survey survey = survey_rows(A_, arena_);
  character_ = characterise(survey, request_.first_index);
  std::vector<Candidate> candidates = list_candidates(character_, request_, A_.rows.total());
  singularity_.find(A_, survey);
  const Matrix regular = regular_form();
  (ladder_.*update)(regular, std::move(candidates));
  singularity_.find_null_vector(regular, ladder_);
  ready_ = true;
}

Matrix GeneralSolver::regular_form() {
  if (!character_.negative && !singularity_.needs_grounding()) return A_;
  if (changed_values_.size() == 0) changed_values_ = Vector("solver::values", A_.values.size());
  Matrix changed = A_;
  changed.values = changed_values_;
  axpby(character_.negative ? -1 : 1, A_.values, 0, changed.values);
  if (singularity_.needs_grounding()) singularity_.ground(changed);
  return changed;
}

double GeneralSolver::largest_element(const ConstVector& v, const char* name) const {
  const double largest = extremes(A_.comm(), v).magnitude();
  if (std::isfinite(largest)) return largest;
  const std::vector<double> own = to_host(v);
  const auto bad = std::find_if(own.begin(), own.end(), [](double a) { return !std::isfinite(a); });
  const GlobalIndex row = global_min(
      A_.comm(), bad == own.end() ? A_.rows.total() : A_.rows.first() + (bad - own.begin()));
  throw bad_input(fmt::format("{} is not finite in row {}", name, row + request_.first_index));
}

SolveResult GeneralSolver::solve(const ConstVector& b, const Vector& x, const Goal& goal) {
  if (!ready_) throw bad_input("the solver is not set up; call setup() first");
  failure_.clear();
  const double size = largest_element(b, "the right-hand side");
  if (goal.start == Start::from_x) largest_element(x, "the first guess");
  warning_ = singularity_.warning(b);

  const bool as_given = !character_.negative && !singularity_.exists() && size < largest_ordinary &&
                        size > 1 / largest_ordinary;
  const SolveResult result =
      as_given || size == 0 ? ladder_.solve(b, x, goal) : refine(b, x, goal, unit_for(size));
  if (!result.converged()) {
    failure_ = fmt::format("no convergence to {:g}: {} (by the method's own count, {:.2e}). {}",
                           goal.tolerance, describe(result), result.estimated_residual,
                           advice(result, goal, b, x));
  } else if (warning_.empty() && size > 0) {
    warning_ = penalty_warning(b, x, goal.tolerance);
  }
  return result;
}

/// Rows that fix a value by a huge diagonal make up nearly all of |b|, and the tolerance then says
/// little of the others. With each row divided by its diagonal, all count alike.
std::string GeneralSolver::penalty_warning(const ConstVector& b, const ConstVector& x,
                                           double tolerance) {
  if (!character_.may_have_penalties || character_.zero_row) return "";
  const Vector weights = arena_.take<double>(b.size());
  const Vector r = arena_.take<double>(b.size());
  diagonal(A_, weights);
  invert(weights);
  const auto scaled_size = [&](const ConstVector& v) {
    scale_by(1, weights, v, 0, r);
    return norm(A_.comm(), r);
  };
  residual(A_, x, b, r);
  const double error = scaled_size(r);
  const double scaled = error / scaled_size(b);
  if (!(scaled > std::sqrt(tolerance))) return "";
  return fmt::format(
      "x may be far off: rows with a huge diagonal, such as penalties, outweigh the others in b, "
      "and with each row divided by its diagonal the residual is {:.1e}. Divide those rows and "
      "their b by the penalty, or eliminate them",
      scaled);
}

/// Iterative refinement: the ladder solves the regular form for b / unit, and A itself judges.
SolveResult GeneralSolver::refine(const ConstVector& b, const Vector& x, const Goal& goal,
                                  double unit) {
  const Vector r = arena_.take<double>(b.size());
  const Vector dx = arena_.take<double>(b.size());
  axpby(1 / unit, b, 0, r);
  const double b_norm = norm(A_.comm(), r);
  const double room = singularity_.room_for_error(r, unit, goal.tolerance);
  if (goal.start == Start::from_zero) fill(x, 0);

  SolveResult result{StopReason::converged, 0, HUGE_VAL, 1, 1};
  for (int pass = 0;; ++pass) {
    singularity_.set_datum(x);
    residual(A_, x, b, r);
    axpby(0, r, 1 / unit, r);
    const double previous = std::exchange(result.residual, norm(A_.comm(), r) / b_norm);
    if (pass == 0) result.initial_residual = result.estimated_residual = result.residual;
    if (result.residual <= goal.tolerance) {
      result.reason = StopReason::converged;
      return result;
    }
    if (result.converged() && !(result.residual < 0.9 * previous))
      result.reason = StopReason::stagnation;
    if (!result.converged()) return result;

    singularity_.remove_imbalance(r);
    Goal part{std::min(0.25 * room / result.residual, 0.1), Start::from_zero, goal.max_iterations};
    if (part.max_iterations) *part.max_iterations -= result.iterations;
    const SolveResult last = ladder_.solve(r, dx, part);
    axpby(character_.negative ? -unit : unit, dx, 1, x);
    result.reason = last.reason;
    result.iterations += last.iterations;
    result.estimated_residual = last.estimated_residual * result.residual;
  }
}

std::string GeneralSolver::advice(const SolveResult& result, const Goal& goal, const ConstVector& b,
                                  const ConstVector& x) const {
  if (result.iterations == goal.max_iterations) return "Raise the limit on iterations";
  if (singularity_.hides_imbalance()) {
    return "The matrix is singular, and this right-hand side may have no solution; give one row of "
           "each closed region a fixed value or some storage";
  }
  const double b_norm = norm(A_.comm(), b);
  const double rounding = ladder_.solver().rounding_level(x, b_norm) / b_norm;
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
      describe(character_), character_.zero_row ? "need its rows reordered" : "indefinite");
}

std::vector<std::string> GeneralSolver::notes() const {
  if (!ready_) return {};
  std::vector<std::string> lines{"matrix     " + describe(character_)};
  if (singularity_.exists()) lines.push_back("datum      " + singularity_.datum());
  lines.insert(lines.end(), ladder_.history().begin(), ladder_.history().end());
  if (!warning_.empty()) lines.push_back("warning: " + warning_);
  return lines;
}

std::vector<LevelSize> GeneralSolver::levels() const {
  return ready_ ? ladder_.solver().levels() : std::vector<LevelSize>();
}

}  // namespace flow3d
