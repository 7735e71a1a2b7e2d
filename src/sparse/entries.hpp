#pragma once

// A matrix as a list of entries on the host: the way in and out for matrices that no kernel fills.

#include <vector>

#include "sparse/matrix.hpp"

namespace flow3d {

struct Entry {
  GlobalIndex row;
  GlobalIndex column;
  double value;
};

struct HostCsr {
  std::vector<int> offsets{0}, columns{};
  std::vector<double> values{};

  int rows() const { return static_cast<int>(offsets.size()) - 1; }

  /// use(j, a_ij) for each entry of row i.
  template <class Use>
  void for_each_in(int i, const Use& use) const {
    for (int k = offsets[i]; k < offsets[i + 1]; ++k) use(columns[k], values[k]);
  }
};

/// Orders entries by row, and then by column.
inline bool comes_before(const Entry& a, const Entry& b) {
  return a.row < b.row || (a.row == b.row && a.column < b.column);
}

/// Any rank may give any entry, and repeated entries are summed. Collective.
Matrix make_matrix(const Space& space, const Distribution& rows, const Distribution& columns,
                   std::vector<Entry> entries);

/// The entries that such a matrix would have in this rank's rows, in order.
std::vector<Entry> sum_at_owners(const Distribution& rows, GlobalIndex columns,
                                 std::vector<Entry> entries);

/// Like make_matrix, for a vector, whose entries are all in column 0.
Vector make_vector(const Distribution& rows, std::vector<Entry> entries);

/// The entries of this rank's rows, in the order in which they are stored.
std::vector<Entry> entries_of(const Matrix& A);

}  // namespace flow3d
