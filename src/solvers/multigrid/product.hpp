#pragma once

// For files with kernels: the product of a level's matrix with a vector, fused with whatever is
// done with the result.
//
// The vector need not be stored: it is any object with a member x(i). A sweep is such an object
// that also has a view `result`, and a member formula(i, x_i) that says how to find result(i) from
// (A x)_i.

#include "solvers/multigrid/views.hpp"

namespace flow3d::multigrid {

/// base + slope (A x)_i. A kernel finds both before the product, so that all its loads overlap.
struct Formula {
  float base, slope;

  KOKKOS_FUNCTION float operator()(float Ax_i) const { return base + slope * Ax_i; }
};

/// Starts the halo exchange of x. Collective.
template <class Field>
void begin_exchange(const Space& space, const Halo& halo, const Field& field,
                    const Array<float>& buffer, const Array<float>& ghosts) {
  if (halo.messages() > 0) {
    const auto exported = view(halo.exported());
    const auto outgoing = view(buffer);
    device::parallel_for(
        "multigrid::pack", range(space, outgoing.size()),
        KOKKOS_LAMBDA(int k) { outgoing(k) = field.x(exported(k)); });
  }
  halo.begin(space, buffer, ghosts);
}

/// Adds the border's part of A x to a sweep's result, once the ghosts have come. Unless `changes`
/// is empty, it takes what each row of the border gained.
template <class Sweep>
void sweep_border(const LevelMatrix& A, const Sweep& sweep, const View<float>& changes = {}) {
  const int owned = A.nodes;
  const auto columns = view(A.border.columns);
  const auto t = view(A.border.t);
  const auto ghosts = view(A.border.ghosts);
  sum_along_border(
      "multigrid::sweep_border", A.space, A.border,
      KOKKOS_LAMBDA(int i, int k) {
        const int j = columns(k);
        return double{t(k) * (sweep.x(i) - (j < owned ? sweep.x(j) : ghosts(j - owned)))};
      },
      KOKKOS_LAMBDA(int i, double sum) {
        const float change = sweep.formula(i, 0).slope * static_cast<float>(sum);
        sweep.result(i) += change;
        if (changes.size() > 0) changes(i) = change;
      });
}

/// (A x)_i = s_i x_i + sum_j t_ij (x_i - x_j), without the border. Each term is rounded to single
/// precision, as its conductance is, and alike at both ends. Only their sum, which cancels, may
/// need a double `Real`.
template <class Real, class Rows, class Sweep>
struct SweepRow {
  SweepRow(Rows edges, const LevelMatrix& A, const Sweep& what)
      : rows(std::move(edges)), row_sum(view(A.row_sum)), sweep(what) {}

  /// One lane's part of the sum over j.
  template <int lanes = 1>
  KOKKOS_FUNCTION Real flows(int i, float x_i, Lane<lanes> lane = {}) const {
    Real sum = 0;
    for_each_edge(
        rows, i, [&](int j) { return sweep.x(j); },
        [&](Edge edge, float x_j) { sum += static_cast<Real>(edge.t * (x_i - x_j)); }, lane);
    return sum;
  }

  /// Given sum_of_flows(x_i).
  template <class SumOfFlows>
  KOKKOS_FUNCTION float result(int i, const SumOfFlows& sum_of_flows) const {
    const float x_i = sweep.x(i);
    const Formula formula = sweep.formula(i, x_i);
    const auto leak = static_cast<Real>(row_sum(i) * x_i);
    return formula(static_cast<float>(leak + sum_of_flows(x_i)));
  }

  KOKKOS_FUNCTION float result(int i) const {
    return result(i, [&](float x_i) { return flows(i, x_i); });
  }

  KOKKOS_FUNCTION void operator()(int i) const { sweep.result(i) = result(i); }

  Rows rows;
  View<const float> row_sum;
  Sweep sweep;
};

inline constexpr int most_rows_for_lanes = 16'000;

/// A GPU's form for a level with too few rows to fill it. Several lanes share a row, and so wait
/// for memory less often.
template <class Real, class Sweep>
void sweep_by_lanes(const std::string& label, const LevelMatrix& A,
                    const SweepRow<Real, EllRows, Sweep>& row) {
  constexpr int lanes = 8;
  const TeamShape shape = streaming_team(limits(), lanes);
  device::parallel_for(
      label, teams(A.space, divide_up(A.nodes, shape.threads), shape),
      KOKKOS_LAMBDA(const Team& team) {
        const int i = team.league_rank() * team.team_size() + team.team_rank();
        if (i >= row.row_sum.extent_int(0)) return;
        const float result = row.result(i, [&](float x_i) {
          Real flows = 0;
          Kokkos::parallel_reduce(
              Kokkos::ThreadVectorRange(team, lanes),
              [&](int lane, Real& sum) { sum += row.flows(i, x_i, Lane<lanes>{lane}); }, flows);
          return flows;
        });
        Kokkos::single(Kokkos::PerThread(team), [&] { row.sweep.result(i) = result; });
      });
}

#if !FLOW3D_HAS_GPU
/// For nodes whose arms all stay within the numbering.
struct InnerStencilRows : StencilRows {
  Row operator[](int i) const {
    Row row;
    for (int k = 0; k < Stencil::arms; ++k) row[k] = {i + offsets[k], t(first[k] + i)};
    return row;
  }
};

/// A CPU's form. Away from the ends of the numbering a stencil needs no tests, and so vectorises.
template <class Real, class Sweep>
void sweep_in_blocks(const std::string& label, const LevelMatrix& A,
                     const SweepRow<Real, StencilRows, Sweep>& row) {
  const int reach = row.rows.offsets[Stencil::arms - 1];
  const SweepRow<Real, InnerStencilRows, Sweep> inner({row.rows}, A, row.sweep);
  for_each_block(label, A.space, A.nodes, 1024, [&, inner](int first, int end) {
    if (first < reach || end > A.nodes - reach) {
      for (int i = first; i < end; ++i) row(i);
    } else {
      FLOW3D_INDEPENDENT for (int i = first; i < end; ++i) inner(i);
    }
  });
}

/// A CPU's form for a level with diagonals. Each lane of a vector has one row of a slice.
template <class Real, class Sweep>
void sweep_by_diagonals(const std::string& label, const LevelMatrix& A,
                        const SlicedDiagonals& diagonals,
                        const SweepRow<Real, EllRows, Sweep>& row) {
  constexpr int height = SlicedDiagonals::height;
  // Given plain loops, GCC vectorises over the diagonals instead, and loses most of the gain.
  using Floats [[gnu::vector_size(height * sizeof(float))]] = float;
  const auto starts = view(diagonals.starts);
  const auto offsets = view(diagonals.offsets);
  const auto t = view(diagonals.t, height);
  for_each_block(label, A.space, A.nodes, 128 * height, [=](int first, int end) {
    for (int i = first; i < end; i += height) {
      const int s = i / height;
      if (starts(s) == starts(s + 1)) {
        for (int m = 0; m < std::min(height, end - i); ++m) row(i + m);
        continue;
      }
      Floats x_i{};
      for (int m = 0; m < height; ++m) x_i[m] = row.sweep.x(i + m);
      Fixed<Real, height> flows{};
      for (int d = starts(s); d < starts(s + 1); ++d) {
        Floats t_ij{};
        Floats x_j{};
        for (int m = 0; m < height; ++m) t_ij[m] = t(d, m);
        for (int m = 0; m < height; ++m) x_j[m] = row.sweep.x(i + offsets(d) + m);
        const Floats terms = t_ij * (x_i - x_j);
        for (int m = 0; m < height; ++m) flows[m] += terms[m];
      }
      Fixed<float, height> results;
      for (int m = 0; m < height; ++m)
        results[m] = row.result(i + m, [&](float /*x_i*/) { return flows[m]; });
      for (int m = 0; m < height; ++m) row.sweep.result(i + m) = results[m];
    }
  });
}
#endif

template <class Real, class Rows, class Sweep>
void sweep_rows(const std::string& label, const LevelMatrix& A,
                const SweepRow<Real, Rows, Sweep>& row) {
  if constexpr (std::is_same_v<Rows, EllRows>) {
    if (A.space.gpu_kernels && A.nodes <= most_rows_for_lanes) return sweep_by_lanes(label, A, row);
#if !FLOW3D_HAS_GPU
    if (A.diagonals) return sweep_by_diagonals(label, A, *A.diagonals, row);
#endif
  } else {
#if !FLOW3D_HAS_GPU
    if (!A.space.gpu_kernels) return sweep_in_blocks(label, A, row);
#endif
  }
  device::parallel_for(label, range(A.space, A.nodes), row);
}

/// Sets the sweep's result. The halo exchange overlaps with all but the border. Collective.
template <class Real, class Rows, class Sweep>
void run_sweep(const std::string& label, const Rows& rows, const LevelMatrix& A,
               const Sweep& sweep) {
  const Border& border = A.border;
  begin_exchange(A.space, *border.halo, sweep, border.outgoing, border.ghosts);
  sweep_rows(label, A, SweepRow<Real, Rows, Sweep>(rows, A, sweep));
  border.halo->end();
  sweep_border(A, sweep);
}

template <class Real, class Sweep>
void run_sweep(const std::string& label, const LevelMatrix& A, const Sweep& sweep) {
  with_rows(A.edges, [&](const auto& rows) { run_sweep<Real>(label, rows, A, sweep); });
}

/// A sweep, and then add(i, result(i), sums).
template <int N, class Row, class Add>
struct SweepRowAndAdd {
  Row row;
  Add add;

  KOKKOS_FUNCTION void operator()(int i, Sums<N>& sums) const {
    const float result = row.result(i);
    add(i, result, sums);
    row.sweep.result(i) = result;
  }
};

template <int N, class Add>
struct AddChange {
  View<const int> rows;
  View<const float> changes;
  Add add;

  KOKKOS_FUNCTION void operator()(int r, Sums<N>& sums) const {
    add(rows(r), changes(rows(r)), sums);
  }
};

/// The sums that add(i, values(i), sums) adds to.
template <int N, class Add>
Array<Sums<N>> sum_with(const std::string& label, const Space& space,
                        const View<const float>& values, Arena& arena, const Add& add) {
  return sum_by_tiles<N>(
      label, space, values.extent_int(0), arena,
      KOKKOS_LAMBDA(int i, Sums<N>& sums) { add(i, values(i), sums); });
}

/// A sweep, and sums that are linear in its result. A GPU does both in one pass, and then adds the
/// border's share. Collective.
template <int N, class Real, class Sweep, class Add>
Array<Sums<N>> sweep_and_sum(const std::string& label, const LevelMatrix& A, const Sweep& sweep,
                             Arena& arena, const Add& add) {
  if (!A.space.gpu_kernels) {
    run_sweep<Real>(label, A, sweep);
    return sum_with<N>(label, A.space, sweep.result, arena, add);
  }
  const Border& border = A.border;
  const int inner_tiles = count_tiles(A.nodes);
  const int border_tiles = count_tiles(border.rows.size());
  Array<Sums<N>> tiles = arena.take<Sums<N>>("sums::tiles", inner_tiles + border_tiles);
  begin_exchange(A.space, *border.halo, sweep, border.outgoing, border.ghosts);
  with_rows(A.edges, [&](const auto& rows) {
    using Row = SweepRow<Real, std::decay_t<decltype(rows)>, Sweep>;
    sum_into_tiles(label, A.space, A.nodes, tiles,
                   SweepRowAndAdd<N, Row, Add>{{rows, A, sweep}, add});
  });
  border.halo->end();
  if (border_tiles == 0) return tiles;

  const Array<float> changes = arena.take<float>("multigrid::changes", A.nodes);
  sweep_border(A, sweep, view(changes));
  sum_into_tiles(label, A.space, static_cast<int>(border.rows.size()),
                 tiles.slice(inner_tiles, border_tiles),
                 AddChange<N, Add>{view(border.rows), view(changes), add});
  return tiles;
}

}  // namespace flow3d::multigrid
