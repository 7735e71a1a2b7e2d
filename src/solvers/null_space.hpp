#pragma once

#include "solvers/linear_solver.hpp"
#include "sparse/closed_regions.hpp"

namespace flow3d {

/// The closed regions of a matrix, and what they mean for b and x. All is collective but `datum`.
class NullSpace {
 public:
  NullSpace(int first_index, Arena& arena) : first_index_(first_index), arena_(arena) {}

  void find(const Matrix& A, const RowStatistics& statistics);

  bool exists() const { return by_rows_.count() + by_columns_.count() > 0; }

  /// Whether a b without a solution would pass `room_for_error`.
  bool hides_imbalance() const { return by_rows_.count() > by_columns_.count(); }

  /// Only a symmetric matrix can be made regular by `ground`.
  bool needs_grounding() const { return symmetric_ && exists(); }
  void ground(const Matrix& A) const { flow3d::ground(by_rows_, A, arena_); }

  /// Where only the columns sum to 0, the datum needs the null vector, and that needs a solve.
  void find_null_vector(const Matrix& A, LinearSolver& solver);

  /// No x can remove the mean of b in a region with zero column sums. Returns what that leaves of
  /// the tolerance, and throws if it is nothing. The user's b is `unit` times this one.
  double room_for_error(const ConstVector& b, double unit, double tolerance) const;

  void remove_imbalance(const Vector& r) const;
  void set_datum(const Vector& x) const;

  /// In words; empty for a regular matrix.
  std::string datum() const;

  /// Of a matrix that is regular only by the rounding of its entries; otherwise empty.
  std::string warning(const ConstVector& b) const;

 private:
  std::string in_words(const ClosedRegions& regions, int region) const;

  int first_index_;
  Arena& arena_;
  bool symmetric_ = true;
  ClosedRegions by_rows_, by_columns_, by_rounded_rows_;
  Vector null_vector_;
  std::vector<double> null_sums_;  ///< In each region; empty if that vector is not known.
};

}  // namespace flow3d
