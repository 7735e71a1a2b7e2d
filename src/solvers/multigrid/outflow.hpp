#pragma once

// For files with kernels: the product of a network with a vector that need not be stored.
// That vector is anything with a member x(i).

#include "solvers/multigrid/rows.hpp"

namespace flow3d::multigrid {

/// The border's rows, shared among teams: each takes one long row, or a short one for each thread.
struct BorderRows {
  static constexpr int rows_per_team = 256;

  const int *rows, *offsets;
  int short_rows, long_rows;

  explicit BorderRows(const Border& border)
      : rows(border.rows.data()),
        offsets(border.offsets.data()),
        short_rows(border.short_rows),
        long_rows(static_cast<int>(border.rows.size()) - short_rows) {}

  KOKKOS_FUNCTION int teams() const { return long_rows + divide_up(short_rows, rows_per_team); }

  /// use(i, the sum of term(i, k) over its edges k) for each of the team's rows i.
  template <class Term, class Use>
  KOKKOS_FUNCTION void sum(const Team& team, const Term& term, const Use& use) const {
    if (team.league_rank() < long_rows) {
      const int r = short_rows + team.league_rank();
      double total = 0;
      Kokkos::parallel_reduce(
          Kokkos::TeamThreadRange(team, offsets[r], offsets[r + 1]),
          [&](int k, double& part) { part += term(rows[r], k); }, total);
      if (team.team_rank() == 0) use(rows[r], total);
      return;
    }
    const int first = (team.league_rank() - long_rows) * rows_per_team;
    const int end = short_rows - first < rows_per_team ? short_rows : first + rows_per_team;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, first, end), [&](int r) {
      double total = 0;
      for (int k = offsets[r]; k < offsets[r + 1]; ++k) total += term(rows[r], k);
      use(rows[r], total);
    });
  }
};

/// Sets the `flow` of each row i of the border to the sum of term(i, k) over its edges k.
template <class Term>
void sum_along_border(const std::string& label, const Border& border, const Term& term) {
  const BorderRows rows(border);
  if (rows.teams() == 0) return;
  double* flow = border.flow.data();
  device::parallel_for(
      label, teams(rows.teams(), streaming_team(limits())), KOKKOS_LAMBDA(const Team& team) {
        rows.sum(team, term, [&](int i, double total) { flow[i] = total; });
      });
}

/// The flow from node i along edge k of the border.
template <class Field>
struct EdgeFlow {
  Field field;
  int owned;
  const int* columns;
  const float* t;
  const double* ghosts;

  KOKKOS_FUNCTION double operator()(int i, int k) const {
    const int j = columns[k];
    return t[k] * (field.x(i) - (j < owned ? double{field.x(j)} : ghosts[j - owned]));
  }
};

/// Fetches the ghosts' values. Collective.
template <class Field>
EdgeFlow<Field> edge_flows(const Border& border, const Field& field) {
  if (border.halo->messages() > 0) {
    const int* exported = border.halo->exported().data();
    double* outgoing = border.outgoing.data();
    for_each(
        "multigrid::pack", static_cast<int>(border.outgoing.size()),
        KOKKOS_LAMBDA(int k) { outgoing[k] = field.x(exported[k]); });
  }
  border.halo->trade(border.outgoing, border.ghosts);
  return {field, border.halo->owned(), border.columns.data(), border.t.data(),
          border.ghosts.data()};
}

/// Sets the border's `flow`. Collective.
template <class Field>
void flow_across(const Border& border, const Field& field) {
  sum_along_border("multigrid::flow_across", border, edge_flows(border, field));
}

/// (A x)_i, once flow_across has run. Each edge's flow is rounded to single precision, as its
/// conductance is, and alike at both ends. Only their sum, which cancels, may need a double `Real`.
template <class Real, class Rows>
struct Outflow {
  Rows rows;
  const float* leak;
  const double* across;

  Outflow(const Rows& edges, const Network& A)
      : rows(edges), leak(A.leak.data()), across(A.border.flow.data()) {}

  template <class Field>
  KOKKOS_FUNCTION Real operator()(const Field& field, int i, float x_i) const {
    return with(across != nullptr ? static_cast<Real>(across[i]) : 0, field, i, x_i);
  }

  /// The same, given the flow across the border.
  template <class Field>
  KOKKOS_FUNCTION Real with(Real flow, const Field& field, int i, float x_i) const {
    flow += static_cast<Real>(leak[i] * x_i);
    for_each_edge(
        rows, i, [&](int j) { return field.x(j); },
        [&](Edge edge, float x_j) { flow += static_cast<Real>(edge.t * (x_i - x_j)); });
    return flow;
  }
};

}  // namespace flow3d::multigrid
