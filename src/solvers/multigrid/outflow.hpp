#pragma once

// For files with kernels: the product of a network with a vector that need not be stored.
// That vector is anything with a member x(i).

#include "solvers/multigrid/rows.hpp"

namespace flow3d::multigrid {

/// Sets the `flow` of each row i of the border to the sum of term(i, k) over its edges k.
template <class Term>
void sum_along_border(const std::string& label, const Border& border, const Term& term) {
  constexpr int rows_per_team = 256;
  const int* rows = border.rows.data();
  const int* offsets = border.offsets.data();
  double* flow = border.flow.data();
  const int short_rows = border.short_rows;
  const int long_rows = static_cast<int>(border.rows.size()) - short_rows;
  if (short_rows + long_rows == 0) return;

  // A team takes one long row, or a short one for each of its threads.
  const auto one_team = KOKKOS_LAMBDA(const Team& team) {
    if (team.league_rank() < long_rows) {
      const int r = short_rows + team.league_rank();
      double sum = 0;
      Kokkos::parallel_reduce(
          Kokkos::TeamThreadRange(team, offsets[r], offsets[r + 1]),
          [&](int k, double& part) { part += term(rows[r], k); }, sum);
      if (team.team_rank() == 0) flow[rows[r]] = sum;
      return;
    }
    const int first = (team.league_rank() - long_rows) * rows_per_team;
    const int end = short_rows - first < rows_per_team ? short_rows : first + rows_per_team;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, first, end), [&](int r) {
      double sum = 0;
      for (int k = offsets[r]; k < offsets[r + 1]; ++k) sum += term(rows[r], k);
      flow[rows[r]] = sum;
    });
  };
  Kokkos::parallel_for(
      label, Teams(long_rows + divide_up(short_rows, rows_per_team), threads_per_team), one_team);
}

/// Sets the border's `flow`. Collective.
template <class Field>
void flow_across(const Border& border, const Field& field) {
  if (border.halo->messages() > 0) {
    const int* exported = border.halo->exported().data();
    double* outgoing = border.outgoing.data();
    for_each(
        "multigrid::pack", static_cast<int>(border.outgoing.size()),
        KOKKOS_LAMBDA(int k) { outgoing[k] = field.x(exported[k]); });
  }
  border.halo->trade(border.outgoing, border.ghosts);
  if (border.links.empty()) return;

  const int owned = border.halo->owned();
  const int* columns = border.columns.data();
  const float* t = border.t.data();
  const double* ghosts = border.ghosts.data();
  sum_along_border(
      "multigrid::flow_across", border, KOKKOS_LAMBDA(int i, int k) {
        const int j = columns[k];
        return t[k] * (field.x(i) - (j < owned ? double{field.x(j)} : ghosts[j - owned]));
      });
}

/// (A x)_i, in the arithmetic of `Real`, once flow_across has run.
template <class Real, class Rows>
struct Outflow {
  Rows rows;
  const float* leak;
  const double* across;

  Outflow(const Rows& edges, const Network& A)
      : rows(edges), leak(A.leak.data()), across(A.border.flow.data()) {}

  template <class Field>
  KOKKOS_FUNCTION Real operator()(const Field& field, int i, Real x_i) const {
    Real flow = leak[i] * x_i + (across != nullptr ? static_cast<Real>(across[i]) : 0);
    for_each_edge(
        rows, i, [&](int j) { return field.x(j); },
        [&](Edge edge, Real x_j) { flow += edge.t * (x_i - x_j); });
    return flow;
  }
};

}  // namespace flow3d::multigrid
