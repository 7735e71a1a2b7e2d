#pragma once

// The edges that one thread for each node cannot handle: those to another rank's nodes, and those
// in or to a dense row, such as a long well's. They are few, so their pattern is worked out on the
// host.

#include <memory>
#include <vector>

#include "runtime/arena.hpp"
#include "sparse/halo.hpp"

namespace flow3d::multigrid {

/// The most edges that one thread takes in a row of the border.
inline constexpr int longest_short_row = 8;

/// A border edge, in the halo's local indices. One to the same node adds to its row sum.
struct Link {
  int from;
  int to;
  int source;  ///< Where its value comes from: an entry of the matrix, or an edge of a finer level.
};

struct Border {
  std::shared_ptr<const Halo> halo;
  std::vector<Link> links;  ///< The edges in order, each as its own source.

  // CSR, of only the rows that have edges. The short ones come first.
  int short_rows = 0;
  Array<int> rows, offsets, columns;
  Array<float> t;

  /// Each t is the sum of the values at a stretch of the sources.
  Array<int> source_offsets, sources;

  Array<float> outgoing, ghosts;
  Array<float> conductances;  ///< The sum of each node's positive t. Empty if there are no edges.

  bool is_empty() const { return links.empty() && outgoing.size() + ghosts.size() == 0; }
};

/// Joins the links that have the same ends.
Border make_border(const Space& space, std::shared_ptr<const Halo> halo, std::vector<Link> links,
                   Arena& arena);

/// The border between aggregates. `aggregate_of` is -1 for a node that is in none. Collective.
Border coarsen(const Space& space, const Border& fine, const Array<const int>& aggregate_of,
               int aggregates, Arena& arena);

/// Sets each t to the sum of factor * values[source], and adds those of loops to the row sums. It
/// also sets the `conductances`.
template <class T>
void sum_sources(const Space& space, const Border& border, T factor, const Array<T>& values,
                 const Array<float>& row_sum);

}  // namespace flow3d::multigrid
