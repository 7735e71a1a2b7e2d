#pragma once

// Symmetry, signs and sums of the rows of a square matrix. All is collective.

#include <array>

#include "sparse/entries.hpp"

namespace flow3d {

enum class RowProperty {
  not_finite,
  empty,  ///< All its entries are 0, if it has any.
  empty_column,
  zero_diagonal,
  negative_diagonal,
  positive_couplings,  ///< Its entries of the diagonal's sign exceed a tenth of it.
  unsymmetric,
  unpaired,      ///< It has an a_ij, but a_ji is not even stored.
  zero_row_sum,  ///< Zero to rounding, like zero_column_sum.
  zero_column_sum,
  small_row_sum,       ///< The sum could be 0 with entries rounded to 6 digits.
  wrong_sign_row_sum,  ///< The sum is small but not 0, and opposite in sign to the diagonal.
  deficient_row,       ///< The sum is opposite in sign to the diagonal, and over 1e-4 of it.
  deficient_column,
};
inline constexpr int row_property_count = 14;

using RowProperties = std::uint16_t;

FLOW3D_PORTABLE RowProperties bit(RowProperty property) {
  return 1U << static_cast<unsigned>(property);
}

struct RowStatistics {
  Space space;
  Distribution rows;
  Array<RowProperties> properties;  ///< A bit mask for each owned row.
  std::array<GlobalIndex, row_property_count> counts{};

  /// The entries in the columns of other ranks, with local indices.
  std::vector<Entry> crossings;

  GlobalIndex count(RowProperty property) const { return counts.at(static_cast<int>(property)); }
  bool any(RowProperty property) const { return count(property) > 0; }
  bool all(RowProperty property) const { return count(property) == rows.total(); }
};

RowStatistics row_statistics(const Matrix& A, Arena& arena);

/// The unknowns at each node, if the matrix is that of a system such as elasticity, numbered node
/// by node; or else 1. A system is known by its rows, most of which sum to 0 over each unknown
/// alone.
int find_block_size(const Matrix& matrix, Arena& arena);

/// The least global row that has the property. There must be one.
GlobalIndex first_row(const RowStatistics& statistics, RowProperty property);

}  // namespace flow3d
