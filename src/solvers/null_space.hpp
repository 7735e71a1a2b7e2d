#pragma once

#include "solvers/linear_solver.hpp"
#include "sparse/closed_regions.hpp"

namespace flow3d {

/// The null space of a matrix with closed regions: the condition on b, and the datum for x. The
/// methods that take a matrix or a vector are collective.
class NullSpace {
 public:
  NullSpace(int first_index, Arena& arena) : first_index_(first_index), arena_(arena) {}

  void find(const Matrix& A, const RowStatistics& statistics);

  bool exists() const { return by_rows_.count() + by_columns_.count() > 0; }

  /// Whether tolerance_left, which tests only zero column sums, could miss an inconsistent b.
  bool hides_imbalance() const { return by_rows_.count() > by_columns_.count(); }

  /// Only a symmetric matrix can be made regular by `ground`.
  bool needs_grounding() const { return symmetric_ && exists(); }
  void ground(const Matrix& A) const { flow3d::ground(by_rows_, A, arena_); }

  /// Where only the columns sum to 0, the datum needs the null vector, and that needs a solve.
  void find_null_vector(const Matrix& A, LinearSolver& solver);

  /// The mean of b in a region with zero column sums stays in the residual for every x. Returns the
  /// part of the tolerance that this leaves, and throws if none is left. `unit` scales b for
  /// messages.
  double tolerance_left(const ConstVector& b, double unit, double tolerance) const;

  void remove_imbalance(const Vector& r) const;

  /// Leaves the part of b that is in the range of A, and returns the share of |b| that it removes.
  double project(const Matrix& A, const Vector& b);

  void set_datum(const Vector& x) const;

  /// Describes the closed regions and the datum. Empty for a regular matrix.
  std::string datum() const;

  /// A warning if the matrix is regular only because its entries were rounded; otherwise empty.
  std::string warning(const ConstVector& b) const;

 private:
  std::string in_words(const ClosedRegions& regions, int region) const;
  void remove_left_null_vector(const Matrix& A, const Vector& b);

  int first_index_;
  Arena& arena_;
  bool symmetric_ = true;
  ClosedRegions by_rows_, by_columns_, by_rounded_rows_;
  Vector null_vector_;
  std::vector<double> null_sums_;  ///< null_vector_'s sum in each region; empty if not found.
  Vector left_null_vector_;
  std::vector<double> left_squares_;  ///< The sum of its squares in each region, once it is needed.
};

}  // namespace flow3d
