#pragma once

// For files with kernels: a level's edges, row by row, whichever way they are stored.

#include <cmath>

#include "runtime/sums.hpp"
#include "solvers/multigrid/matrix.hpp"

namespace flow3d::multigrid {

struct EllRows {
  struct Row {
    const View<Edge>* edges;
    std::size_t first;
    int length;

    KOKKOS_FUNCTION Edge& operator[](int k) const { return (*edges)(first + k * slice_height); }
    KOKKOS_FUNCTION void add(Edge edge) { (*this)[length++] = edge; }
  };

  explicit EllRows(const SlicedEll& stored)
      : starts(view(stored.starts)), lengths(view(stored.lengths)), edges(view(stored.edges)) {}

  KOKKOS_FUNCTION Row operator[](int i) const { return {&edges, open(i).first, lengths(i)}; }

  /// An empty row, to be written and then closed.
  KOKKOS_FUNCTION Row open(int i) const {
    const auto row = static_cast<unsigned>(i);
    const std::size_t start = starts(row / slice_height);
    return {&edges, start * slice_height + row % slice_height, 0};
  }

  KOKKOS_FUNCTION void close(int i, Row row) const {
    lengths(i) = row.length;
    while (row.length % row_step != 0) row.add({i, no_entry});
  }

  View<const int> starts;
  View<int> lengths;
  View<Edge> edges;
};

struct StencilRows {
  struct Row : Fixed<Edge, Stencil::arms> {
    static constexpr int length = Stencil::arms;
  };

  explicit StencilRows(const Stencil& stored)
      : nodes(stored.t.size() / Stencil::arms), offsets(stored.offsets), t(view(stored.t)) {
    for (int k = 0; k < Stencil::arms; ++k) first[k] = k * static_cast<int>(nodes);
    for (int k = 0; k < Stencil::axes && stored.symmetric; ++k)
      first[k] = first[k + Stencil::axes] + offsets[k];
  }

  KOKKOS_FUNCTION Row operator[](int i) const {
    Row row;
    for (int k = 0; k < Stencil::arms; ++k) {
      const int j = i + offsets[k];
      row[k] = static_cast<unsigned>(j) < nodes ? Edge{j, t(first[k] + i)} : Edge{i, no_entry};
    }
    return row;
  }

  unsigned nodes;
  Fixed<int, Stencil::arms> offsets;
  Fixed<int, Stencil::arms> first{};  ///< Arm k of node i is t(first[k] + i).
  View<const float> t;
};

/// use(rows), with the rows of the format that the edges have.
template <class Use>
auto with_rows(const Edges& edges, const Use& use) {
  const Stencil* stencil = std::get_if<Stencil>(&edges);
  return stencil != nullptr ? use(StencilRows(*stencil)) : use(EllRows(std::get<SlicedEll>(edges)));
}

/// One of so many lanes that share a row, and take its edges in turn.
template <int lanes = 1>
struct Lane {
  int number = 0;
};

/// use(edge, fetch(edge.to)) for each edge of row i. On a GPU the loads of a whole batch of edges
/// are under way before the first is needed.
template <class Fetch, class Use, int lanes = 1>
KOKKOS_INLINE_FUNCTION void for_each_edge(const EllRows& rows, int i, const Fetch& fetch,
                                          const Use& use, Lane<lanes> lane = {}) {
  constexpr int batch = config::has_gpu && lanes == 1 ? 6 : 4;
  constexpr bool is_padded = batch * lanes == row_step;
  const EllRows::Row row = rows[i];
  for (int first = lanes > 1 ? lane.number : 0; first < row.length; first += batch * lanes) {
#if !FLOW3D_HAS_GPU
    // A CPU's own prefetching stops at each page, and falls behind when a branch is mispredicted.
    __builtin_prefetch(&row[first] + 256);
#endif
    Fixed<Edge, batch> edges;
    Fixed<decltype(fetch(i)), batch> fetched;
    for (int m = 0; m < batch; ++m) {
      const int k = first + m * lanes;
      edges[m] = is_padded || k < row.length ? row[k] : Edge{i, no_entry};
    }
    for (int m = 0; m < batch; ++m) fetched[m] = fetch(edges[m].to);
    for (int m = 0; m < batch; ++m) use(edges[m], fetched[m]);
  }
}

template <class Rows, class Fetch, class Use, int lanes = 1>
KOKKOS_INLINE_FUNCTION void for_each_edge(const Rows& rows, int i, const Fetch& fetch,
                                          const Use& use, Lane<lanes> /*only*/ = {}) {
  static_assert(lanes == 1);
  const StencilRows::Row row = rows[i];
  Fixed<decltype(fetch(i)), Stencil::arms> fetched;
  for (int k = 0; k < Stencil::arms; ++k) fetched[k] = fetch(row[k].to);
  for (int k = 0; k < Stencil::arms; ++k) use(row[k], fetched[k]);
}

/// use(i, the sum of term(i, k) over its edges k) for each row i of the border. A team takes one
/// long row, or a short one for each thread.
template <class Term, class Use>
void sum_along_border(const std::string& label, const Space& space, const Border& border,
                      const Term& term, const Use& use) {
  constexpr int rows_per_team = 256;
  if (border.links.empty()) return;
  const auto rows = view(border.rows);
  const auto offsets = view(border.offsets);
  const int short_rows = border.short_rows;
  const int long_rows = rows.extent_int(0) - short_rows;
  device::parallel_for(
      label,
      teams(space, long_rows + divide_up(short_rows, rows_per_team), streaming_team(limits())),
      KOKKOS_LAMBDA(const Team& team) {
        if (team.league_rank() < long_rows) {
          const int r = short_rows + team.league_rank();
          double total = 0;
          Kokkos::parallel_reduce(
              Kokkos::TeamThreadRange(team, offsets(r), offsets(r + 1)),
              [&](int k, double& part) { part += term(rows(r), k); }, total);
          if (team.team_rank() == 0) use(rows(r), total);
          return;
        }
        const int first = (team.league_rank() - long_rows) * rows_per_team;
        const int end = short_rows - first < rows_per_team ? short_rows : first + rows_per_team;
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, first, end), [&](int r) {
          double total = 0;
          for (int k = offsets(r); k < offsets(r + 1); ++k) total += term(rows(r), k);
          use(rows(r), total);
        });
      });
}

/// The sum of the positive t of each node, the border's included. A negative one only lowers the
/// energy x . A x.
template <class Rows>
struct Conductances {
  Conductances(Rows edges, const Border& border)
      : rows(std::move(edges)), border_sums(view(border.conductances)) {}

  KOKKOS_FUNCTION float on_border(int i) const {
    return border_sums.size() > 0 ? border_sums(i) : 0;
  }

  KOKKOS_FUNCTION float operator()(int i) const {
    float sum = on_border(i);
    for_each_edge(
        rows, i, [](int j) { return j; },
        [&](Edge edge, int /*j*/) { sum += at_least(edge.t, 0.0F); });
    return sum;
  }

  Rows rows;
  View<const float> border_sums;
};

}  // namespace flow3d::multigrid
