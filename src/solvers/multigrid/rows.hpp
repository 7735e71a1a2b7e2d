#pragma once

// For files with kernels: a network's edges, row by row, whichever way they are stored.

#include <cmath>

#include "runtime/loops.hpp"
#include "solvers/multigrid/network.hpp"

namespace flow3d::multigrid {

/// A stencil holds this where the matrix has no entry. It adds nothing to a sum, and yet differs
/// from an entry that is 0 for now.
inline constexpr float no_entry = -0.0F;

KOKKOS_INLINE_FUNCTION bool exists(Edge edge) { return edge.t != 0 || !std::signbit(edge.t); }

struct GraphRows {
  struct Row {
    Edge* first;
    int length;

    KOKKOS_FUNCTION Edge& operator[](int k) const { return first[k * slice_height]; }
    KOKKOS_FUNCTION void add(Edge edge) { (*this)[length++] = edge; }
  };

  const int* starts;
  int* lengths;
  Edge* edges;

  KOKKOS_FUNCTION Row operator[](int i) const { return {open(i).first, lengths[i]}; }

  /// An empty row, to be written and then closed.
  KOKKOS_FUNCTION Row open(int i) const {
    const auto row = static_cast<unsigned>(i);
    const std::size_t start = starts[row / slice_height];
    return {edges + start * slice_height + row % slice_height, 0};
  }

  KOKKOS_FUNCTION void close(int i, Row row) const {
    lengths[i] = row.length;
    while (row.length % row_step != 0) row.add({i, no_entry});
  }
};

struct StencilRows {
  struct Row : Fixed<Edge, Stencil::arms> {
    static constexpr int length = Stencil::arms;
  };

  unsigned nodes;
  Fixed<int, Stencil::arms> offsets;
  Fixed<const float*, Stencil::arms> t;

  KOKKOS_FUNCTION Row operator[](int i) const {
    Row row;
    for (int k = 0; k < Stencil::arms; ++k) {
      const int j = i + offsets[k];
      row[k] = static_cast<unsigned>(j) < nodes ? Edge{j, t[k][i]} : Edge{i, no_entry};
    }
    return row;
  }
};

/// For nodes whose arms all stay within the numbering.
struct InnerStencilRows : StencilRows {
  KOKKOS_FUNCTION Row operator[](int i) const {
    Row row;
    for (int k = 0; k < Stencil::arms; ++k) row[k] = {i + offsets[k], t[k][i]};
    return row;
  }
};

/// use(edge, fetch(edge.to)) for each edge of row i. On a GPU the loads of a whole batch of edges
/// are under way before the first is needed.
template <class Fetch, class Use>
KOKKOS_INLINE_FUNCTION void for_each_edge(const GraphRows& rows, int i, const Fetch& fetch,
                                          const Use& use) {
  constexpr int batch = config::has_gpu ? 6 : row_step;
  const GraphRows::Row row = rows[i];
  for (int first = 0; first < row.length; first += batch) {
    Fixed<Edge, batch> edges;
    Fixed<decltype(fetch(i)), batch> fetched;
    for (int m = 0; m < batch; ++m)
      edges[m] = batch == row_step || first + m < row.length ? row[first + m] : Edge{i, no_entry};
    for (int m = 0; m < batch; ++m) fetched[m] = fetch(edges[m].to);
    for (int m = 0; m < batch; ++m) use(edges[m], fetched[m]);
  }
}

template <class Rows, class Fetch, class Use>
KOKKOS_INLINE_FUNCTION void for_each_edge(const Rows& rows, int i, const Fetch& fetch,
                                          const Use& use) {
  const StencilRows::Row row = rows[i];
  Fixed<decltype(fetch(i)), Stencil::arms> fetched;
  for (int k = 0; k < Stencil::arms; ++k) fetched[k] = fetch(row[k].to);
  for (int k = 0; k < Stencil::arms; ++k) use(row[k], fetched[k]);
}

/// The sum of |t| over row i.
template <class Rows>
KOKKOS_INLINE_FUNCTION float conductance_of(const Rows& rows, int i) {
  float sum = 0;
  for_each_edge(
      rows, i, [](int j) { return j; }, [&](Edge edge, int /*j*/) { sum += std::fabs(edge.t); });
  return sum;
}

inline GraphRows rows_of(const Graph& graph) {
  return {graph.starts.data(), graph.lengths.data(), graph.edges.data()};
}

inline StencilRows rows_of(const Stencil& stencil) {
  constexpr int axes = Stencil::arms / 2;
  const std::size_t nodes = stencil.t.size() / Stencil::arms;
  StencilRows rows{static_cast<unsigned>(nodes), stencil.offsets, {}};
  for (int k = 0; k < Stencil::arms; ++k) rows.t[k] = stencil.t.data() + k * nodes;
  for (int k = 0; k < axes && stencil.symmetric; ++k) {
    rows.t[k] = rows.t[k + axes] + stencil.offsets[k];
  }
  return rows;
}

template <class Use>
auto with_rows(const Edges& edges, const Use& use) {
  return std::visit([&](const auto& stored) { return use(rows_of(stored)); }, edges);
}

}  // namespace flow3d::multigrid
