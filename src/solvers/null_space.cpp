#include "solvers/null_space.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "solvers/general_solver.hpp"

namespace flow3d {
namespace {

/// An imbalance in b that forces a relative residual below this counts as rounding error.
constexpr double least_imbalance = 1e-13;

constexpr double null_vector_tolerance = 1e-8;

int largest(const std::vector<double>& values) {
  const auto by_size = [](double a, double b) { return std::abs(a) < std::abs(b); };
  return static_cast<int>(std::max_element(values.begin(), values.end(), by_size) - values.begin());
}

/// A w with A^T w = 0 in each region whose rows sum to 0. With G the grounded A^T, it solves
/// G w = (G - A^T) 1, and so is 1 at the anchors.
Vector left_null_vector(const Matrix& A, const ClosedRegions& regions, int first_index,
                        Arena& arena) {
  constexpr double finest = 1e-12;
  const std::optional<Matrix> transpose = transposed_on_pattern(A, arena);
  if (!transpose) {
    throw bad_input(
        "b cannot be projected, since that needs a symmetric pattern where only the rows sum to 0; "
        "store a 0 opposite each entry that has none");
  }
  Vector w("null_space::left_null_vector", A.rows.owned());
  const Vector at_anchors = arena.take<double>("null_space::at_anchors", w.size());
  const Vector before = arena.take<double>("null_space::diagonal", w.size());
  diagonal(*transpose, before);
  ground(regions, *transpose, arena);
  diagonal(*transpose, at_anchors);
  axpby(A.space, -1, before, 1, at_anchors);
  GeneralSolver solver(*transpose, {}, first_index);
  solver.setup();
  if (!(solver.solve(at_anchors, w, {finest}).residual <= null_vector_tolerance))
    throw Error(ExitStatus::no_convergence, "b cannot be projected: " + solver.failure());
  return w;
}

}  // namespace

void NullSpace::find(const Matrix& A, const RowStatistics& statistics) {
  const auto closed_by = [&](RowProperty property) {
    return find_closed_regions(A, statistics, property, arena_);
  };
  symmetric_ = !statistics.any(RowProperty::unsymmetric);
  by_rows_ = closed_by(RowProperty::zero_row_sum);
  by_columns_ = symmetric_ ? by_rows_ : closed_by(RowProperty::zero_column_sum);
  null_sums_.clear();
  left_squares_.clear();

  // Storage gives row sums with the diagonal's sign, so sums of the other sign suggest a singular
  // matrix whose entries were rounded.
  const bool rounded = symmetric_ && !exists() && statistics.any(RowProperty::wrong_sign_row_sum);
  by_rounded_rows_ = rounded ? closed_by(RowProperty::small_row_sum) : ClosedRegions();
}

// Solving A y = A 1 gives the null vector v = 1 - y.
void NullSpace::find_null_vector(const Matrix& A, LinearSolver& solver) {
  if (by_rows_.count() > 0 || by_columns_.count() == 0) return;
  null_vector_ = arena_.take<double>("null_space::null_vector", A.rows.owned());
  const Vector row_sums = arena_.take<double>("null_space::row_sums", A.rows.owned());
  const Vector y = arena_.take<double>("null_space::y", A.rows.owned());
  fill(A.space, null_vector_, 1);
  multiply(A, null_vector_, row_sums);
  if (!solver.solve(row_sums, y, {null_vector_tolerance}).converged()) return;
  axpby(A.space, -1, y, 1, null_vector_);

  const std::vector<double> sums = sum_by_region(by_columns_, null_vector_, arena_).net;
  const auto is_lost = [](double sum) { return std::abs(sum) < 1e-3; };
  if (std::none_of(sums.begin(), sums.end(), is_lost)) null_sums_ = sums;
}

double NullSpace::tolerance_left(const ConstVector& b, double unit, double tolerance) const {
  if (by_columns_.count() == 0) return tolerance;
  const std::vector<double> net = sum_by_region(by_columns_, b, arena_).net;
  double squares = 0;
  for (int r = 0; r < by_columns_.count(); ++r) squares += net[r] * net[r] / by_columns_.sizes[r];
  const double least = std::sqrt(squares) / norm(by_columns_.space, by_columns_.comm, b);
  if (least < tolerance) return std::sqrt(tolerance * tolerance - least * least);
  if (least <= least_imbalance) return tolerance;

  const int worst = largest(net);
  throw bad_input(fmt::format(
      "the system is singular and has no solution: {} are closed, and the right-hand side has a "
      "net rate of {:g} there. Balance its sources, ask for b to be projected, or give one of "
      "those rows a fixed value or "
      "some storage. As it is, no x has a residual below {:.1e}",
      in_words(by_columns_, worst), net[worst] * unit, least));
}

void NullSpace::remove_imbalance(const Vector& r) const {
  if (by_columns_.count() == 0) return;
  subtract_means(by_columns_, sum_by_region(by_columns_, r, arena_).net, by_columns_.sizes, r,
                 arena_);
}

/// b -= w (w . b) / (w . w), in each region whose rows sum to 0.
void NullSpace::remove_left_null_vector(const Matrix& A, const Vector& b) {
  const auto dots_with_w = [&](const ConstVector& v) {
    const Vector products = arena_.take<double>("null_space::products", v.size());
    scale_by(A.space, 1, left_null_vector_, v, 0, products);
    return sum_by_region(by_rows_, products, arena_).net;
  };
  if (left_squares_.empty()) {
    left_null_vector_ = left_null_vector(A, by_rows_, first_index_, arena_);
    left_squares_ = dots_with_w(left_null_vector_);
  }
  subtract_shares(by_rows_, dots_with_w(b), left_null_vector_, left_squares_, b, arena_);
}

double NullSpace::project(const Matrix& A, const Vector& b) {
  const double before = norm(A.space, A.comm(), b);
  const Vector removed = arena_.take<double>("null_space::removed", b.size());
  copy(A.space, b, removed);
  // The second pass removes the rounding of the first, which counts if little of b is left.
  for (int pass = 0; pass < 2; ++pass) {
    remove_imbalance(b);
    if (hides_imbalance()) remove_left_null_vector(A, b);
  }
  if (norm(A.space, A.comm(), b) <= least_imbalance * before) fill(A.space, b, 0);
  axpby(A.space, -1, b, 1, removed);
  return norm(A.space, A.comm(), removed) / before;
}

void NullSpace::set_datum(const Vector& x) const {
  if (by_rows_.count() > 0) {
    subtract_means(by_rows_, sum_by_region(by_rows_, x, arena_).net, by_rows_.sizes, x, arena_);
  } else if (!null_sums_.empty()) {
    subtract_shares(by_columns_, sum_by_region(by_columns_, x, arena_).net, null_vector_,
                    null_sums_, x, arena_);
  }
}

std::string NullSpace::in_words(const ClosedRegions& regions, int region) const {
  return fmt::format("the {} rows connected to row {}", regions.sizes[region],
                     regions.first_rows[region] + first_index_);
}

std::string NullSpace::datum() const {
  if (!exists()) return "";
  const bool rows = by_rows_.count() > 0;
  const ClosedRegions& closed = rows ? by_rows_ : by_columns_;
  return fmt::format("it is singular, with zero {} sums in {} closed region{} ({}{}). {}",
                     rows ? "row" : "column", closed.count(), closed.count() == 1 ? "" : "s",
                     closed.count() == 1 ? "" : "such as ", in_words(closed, 0),
                     rows || !null_sums_.empty()
                         ? "The mean of x in each is 0"
                         : "Its null vector was not found, so x is any one of the solutions");
}

std::string NullSpace::warning(const ConstVector& b) const {
  if (by_rounded_rows_.count() == 0) return "";
  const std::vector<double> net = sum_by_region(by_rounded_rows_, b, arena_).net;
  const int worst = largest(net);
  return fmt::format(
      "{} nearly sum to 0, as if a singular matrix had been written with too few digits. Rounding "
      "then sets the level of x, and the right-hand side has a net rate of {:g} there",
      in_words(by_rounded_rows_, worst), net[worst]);
}

}  // namespace flow3d
