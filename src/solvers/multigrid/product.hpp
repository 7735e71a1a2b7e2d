#pragma once

// For files with kernels: the product of a level's matrix with a vector, fused with whatever is
// done with the result.
//
// The vector need not be stored: it is any object with a member x(i). A sweep is such an object
// that also has a member use(i, x_i, (A x)_i).

#include "solvers/multigrid/views.hpp"

namespace flow3d::multigrid {

/// t_ij (x_i - x_j) for edge k of the border.
template <class Field>
struct BorderTerm {
  BorderTerm(const Border& border, const Field& vector)
      : field(vector),
        owned(border.halo->owned()),
        columns(view(border.columns)),
        t(view(border.t)),
        ghosts(view(border.ghosts)) {}

  KOKKOS_FUNCTION double operator()(int i, int k) const {
    const int j = columns(k);
    return t(k) * (field.x(i) - (j < owned ? double{field.x(j)} : ghosts(j - owned)));
  }

  Field field;
  int owned;
  View<const int> columns;
  View<const float> t;
  View<const double> ghosts;
};

/// The halo exchange of x. Collective.
template <class Field>
void exchange_ghosts(const LevelMatrix& A, const Field& field) {
  const Border& border = A.border;
  if (border.halo->messages() > 0) {
    const auto exported = view(border.halo->exported());
    const auto outgoing = view(border.outgoing);
    device::parallel_for(
        "multigrid::pack", range(A.space, outgoing.size()),
        KOKKOS_LAMBDA(int k) { outgoing(k) = field.x(exported(k)); });
  }
  border.halo->begin(A.space, border.outgoing, border.ghosts);
  border.halo->end();
}

/// Leaves the border's part of A x in its `sums`. Collective.
template <class Field>
void multiply_border(const LevelMatrix& A, const Field& field) {
  exchange_ghosts(A, field);
  sum_along_border("multigrid::multiply_border", A.space, A.border,
                   BorderTerm<Field>(A.border, field));
}

/// (A x)_i = s_i x_i + sum_j t_ij (x_i - x_j). Each term is rounded to single precision, as its
/// conductance is, and alike at both ends. Only their sum, which cancels, may need a double `Real`.
template <class Real, class Rows>
struct RowProduct {
  RowProduct(const Rows& edges, const LevelMatrix& A)
      : rows(edges), row_sum(view(A.row_sum)), border_sums(view(A.border.sums)) {}

  /// After multiply_border.
  template <class Field>
  KOKKOS_FUNCTION Real operator()(const Field& field, int i, float x_i) const {
    return added_to(border_sums.size() > 0 ? static_cast<Real>(border_sums(i)) : 0, field, i, x_i);
  }

  /// The same, given the border's part.
  template <class Field>
  KOKKOS_FUNCTION Real added_to(Real sum, const Field& field, int i, float x_i) const {
    sum += static_cast<Real>(row_sum(i) * x_i);
    for_each_edge(
        rows, i, [&](int j) { return field.x(j); },
        [&](Edge edge, float x_j) { sum += static_cast<Real>(edge.t * (x_i - x_j)); });
    return sum;
  }

  Rows rows;
  View<const float> row_sum;
  View<const double> border_sums;
};

/// The plain form of a sweep: one iteration for each row, after multiply_border.
template <class Real, class Rows, class Sweep>
struct SweepRow {
  RowProduct<Real, Rows> product;
  Sweep sweep;

  KOKKOS_FUNCTION void operator()(int i) const {
    const float x_i = sweep.x(i);
    sweep.use(i, x_i, product(sweep, i, x_i));
  }
};

/// A GPU's form. The first teams take the nodes on the border, and the others the rest. Most levels
/// are so small that a launch for the border alone would nearly double their cost.
template <class Real, class Rows, class Sweep>
struct SweepWithBorder {
  RowProduct<Real, Rows> product;
  BorderRows border;
  BorderTerm<Sweep> term;
  View<const std::uint8_t> on_border;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Sweep& sweep = term.field;
    const auto finish = [&](int i, double border_sum, bool wanted = true) {
      const float x_i = sweep.x(i);
      const Real Ax_i = product.added_to(static_cast<Real>(border_sum), sweep, i, x_i);
      if (wanted) sweep.use(i, x_i, Ax_i);
    };
    if (team.league_rank() < border.teams()) return border.sum(team, term, finish);
    const int i = (team.league_rank() - border.teams()) * team.team_size() + team.team_rank();
    if (i < on_border.extent_int(0)) finish(i, 0, on_border(i) == 0);
  }
};

#if !FLOW3D_HAS_GPU
/// Before a loop: its iterations do not depend on each other.
#ifdef __clang__
#define FLOW3D_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define FLOW3D_INDEPENDENT _Pragma("GCC ivdep")
#endif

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
void sweep_in_blocks(const std::string& label, const StencilRows& rows, const LevelMatrix& A,
                     const Sweep& sweep) {
  constexpr int block = 512;
  const int reach = rows.offsets[Stencil::arms - 1];
  const SweepRow<Real, StencilRows, Sweep> near_an_end{{rows, A}, sweep};
  device::parallel_for(label, range(A.space, divide_up(A.nodes, block)), [&](int b) {
    const int first = b * block;
    const int end = first + block;
    if (first < reach || end > A.nodes - reach) {
      for (int i = first; i < std::min(end, A.nodes); ++i) near_an_end(i);
      return;
    }
    const SweepRow<Real, InnerStencilRows, Sweep> inner{{{rows}, A}, sweep};
    // Each branch tells the compiler how the same test comes out within the loop.
    if (inner.product.border_sums.size() > 0) {
      FLOW3D_INDEPENDENT for (int i = first; i < end; ++i) inner(i);
    } else {  // NOLINT(bugprone-branch-clone)
      FLOW3D_INDEPENDENT for (int i = first; i < end; ++i) inner(i);
    }
  });
}
#endif

/// sweep.use(i, x_i, (A x)_i) for each node. Collective.
template <class Real, class Rows, class Sweep>
void run_sweep(const std::string& label, const Rows& rows, const LevelMatrix& A,
               const Sweep& sweep) {
  if (const BorderRows border(A.border); A.space.gpu_kernels && border.teams() > 0) {
    exchange_ghosts(A, sweep);
    const TeamShape shape = streaming_team(limits());
    return device::parallel_for(
        label, teams(A.space, border.teams() + divide_up(A.nodes, shape.threads), shape),
        SweepWithBorder<Real, Rows, Sweep>{
            {rows, A}, border, {A.border, sweep}, view(A.border.has_row)});
  }
  multiply_border(A, sweep);
#if !FLOW3D_HAS_GPU
  if constexpr (std::is_same_v<Rows, StencilRows>) {
    if (!A.space.gpu_kernels) return sweep_in_blocks<Real>(label, rows, A, sweep);
  }
#endif
  device::parallel_for(label, range(A.space, A.nodes),
                       SweepRow<Real, Rows, Sweep>{{rows, A}, sweep});
}

template <class Real, class Sweep>
void run_sweep(const std::string& label, const LevelMatrix& A, const Sweep& sweep) {
  with_rows(A.edges, [&](const auto& rows) { run_sweep<Real>(label, rows, A, sweep); });
}

}  // namespace flow3d::multigrid
