#pragma once

// For files with kernels: a_ji beside each a_ij of a square matrix, whichever rank owns row j.

#include "sparse/csr_view.hpp"
#include "sparse/entries.hpp"

namespace flow3d {

/// a_ji, for an a_ij.
struct Mirror {
  double value;
  bool stored;
};

/// What other ranks have to tell. A crossing is an entry in a ghost column.
struct Mirrors {
  std::vector<Entry> crossings;  ///< With local indices.
  Array<int> first_crossing;     ///< Of each row.
  Array<Mirror> of_crossings;
  std::vector<Entry> unpaired;  ///< Other ranks' entries that are no crossing's mirror, transposed.
  int lower_ghosts = 0;         ///< The number of ghosts that lower ranks own.
};

/// Collective.
Mirrors find_mirrors(const Matrix& A, Arena& arena);

struct MirroredRows : CsrView {
  MirroredRows(const Matrix& A, const Mirrors& mirrors)
      : CsrView(A),
        lower_ghosts(mirrors.lower_ghosts),
        first_crossing(view(mirrors.first_crossing)),
        of_crossings(view(mirrors.of_crossings)) {}

  /// a_ij, for two rows of this rank.
  KOKKOS_FUNCTION Mirror entry(int i, int j) const {
    const int leading = begin(i) < end(i) && columns(begin(i)) >= rows ? rows + lower_ghosts : rows;
    const int k = partition_point(begin(i), end(i), [&](int m) {
      return columns(m) < j || (columns(m) >= rows && columns(m) < leading);
    });
    return k < end(i) && columns(k) == j ? Mirror{values(k), true} : Mirror{0, false};
  }

  /// use(k, its mirror) for each entry k of row i.
  template <class Use>
  KOKKOS_FUNCTION void for_each_entry(int i, const Use& use) const {
    int crossing = of_crossings.size() > 0 ? first_crossing(i) : 0;
    for (int k = begin(i); k < end(i); ++k) {
      const int j = columns(k);
      use(k, j >= rows ? of_crossings(crossing++) : j == i ? Mirror{values(k), true} : entry(j, i));
    }
  }

  int lower_ghosts;
  View<const int> first_crossing;
  View<const Mirror> of_crossings;
};

}  // namespace flow3d
