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
