#pragma once

// What the rows of a square matrix are like. All is collective.

#include <array>

#include "sparse/entries.hpp"

namespace flow3d {

/// Multigrid tolerates entries with the diagonal's sign up to this share of it.
inline constexpr double most_positive_share = 0.1;

enum class Trait {
  not_finite,
  empty,  ///< All its entries are 0, if it has any.
  empty_column,
  zero_diagonal,
  negative_diagonal,
  positive_couplings,  ///< Entries with the diagonal's sign come to more than that share.
  unsymmetric,
  unpaired,      ///< It has an a_ij, but a_ji is not even stored.
  zero_row_sum,  ///< To rounding, as is the next.
  zero_column_sum,
  small_row_sum,  ///< It may be 0, rounded to 6 digits.
  short_row_sum,  ///< It is small, but not 0, and has not the diagonal's sign.
};
inline constexpr int trait_count = 12;

using Traits = std::uint16_t;

FLOW3D_PORTABLE Traits bit(Trait trait) { return 1U << static_cast<unsigned>(trait); }

struct Survey {
  Distribution rows;
  Array<Traits> traits;  ///< Of each owned row.
  std::array<GlobalIndex, trait_count> counts{};

  /// The entries in the columns of other ranks, with local indices.
  std::vector<Entry> crossings;

  GlobalIndex count(Trait trait) const { return counts.at(static_cast<int>(trait)); }
  bool any(Trait trait) const { return count(trait) > 0; }
  bool all(Trait trait) const { return count(trait) == rows.total(); }
};

Survey survey_rows(const Matrix& A, Arena& arena);

/// Of the rows that have the trait. There must be one.
GlobalIndex first_row(const Survey& survey, Trait trait);

}  // namespace flow3d
