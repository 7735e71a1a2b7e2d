#pragma once

#include "sparse/matrix.hpp"

namespace flow3d {

/// A linear system that is the sum of small dense ones, as in finite elements. An element of n
/// unknowns has a table of n rows, each with n entries of the matrix and then a right-hand side.
///
/// Summing is a sparse product with a matrix of ones. So it needs no atomics, and its halo brings
/// in the terms from the elements of other ranks.
class ElementSum {
 public:
  /// The unknowns of element e are those from offsets[e] up to offsets[e + 1]. Collective.
  ElementSum(const Space& space, const Distribution& rows, const std::vector<int>& offsets,
             const std::vector<GlobalIndex>& unknowns);

  /// Fills `matrix` and `rhs` from `tables`. Collective.
  void sum() const { multiply(ones_, tables, sums_); }

  Array<int> starts;  ///< Of each element in `tables`.
  Vector tables;
  Matrix matrix;
  Vector rhs;

 private:
  Matrix ones_;
  Vector sums_;  ///< The matrix's values, and then `rhs`.
};

}  // namespace flow3d
