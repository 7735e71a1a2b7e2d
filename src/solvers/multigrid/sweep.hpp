#pragma once

// For files with kernels: one pass over a network.
//
// A sweep has a vector x(i), and its use(i, x_i, flow) says what becomes of each flow = (A x)_i.

#include "solvers/multigrid/outflow.hpp"

namespace flow3d::multigrid {

template <class Real, class Rows, class Sweep>
struct SweepRow {
  Outflow<Real, Rows> outflow;
  Sweep sweep;

  KOKKOS_FUNCTION void operator()(int i) const {
    const float x_i = sweep.x(i);
    sweep.use(i, x_i, outflow(sweep, i, x_i));
  }
};

#if FLOW3D_HAS_CUDA
/// The first teams take the nodes on the border, and the others the rest. Most levels are so small
/// that a launch for the border alone would nearly double their cost.
template <class Real, class Rows, class Sweep>
struct SweepWithBorder {
  Outflow<Real, Rows> outflow;
  BorderRows border;
  EdgeFlow<Sweep> along;
  const std::uint8_t* on_border;
  int nodes;

  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Sweep& sweep = along.field;
    const auto finish = [&](int i, double across, bool wanted = true) {
      const float x_i = sweep.x(i);
      const Real flow = outflow.with(static_cast<Real>(across), sweep, i, x_i);
      if (wanted) sweep.use(i, x_i, flow);
    };
    if (team.league_rank() < border.teams()) return border.sum(team, along, finish);
    const int i = (team.league_rank() - border.teams()) * team.team_size() + team.team_rank();
    if (i < nodes) finish(i, 0, on_border[i] == 0);
  }
};
#else
/// Away from the ends of the numbering a stencil needs no tests, and a CPU can then vectorise.
template <class Real, class Sweep>
void sweep_in_blocks(const std::string& label, const StencilRows& rows, const Network& A,
                     const Sweep& sweep) {
  constexpr int block = 512;
  const int reach = rows.offsets[Stencil::arms - 1];
  const SweepRow<Real, StencilRows, Sweep> near_an_end{{rows, A}, sweep};
  for_each(label, divide_up(A.nodes, block), [&](int b) {
    const int first = b * block;
    const int end = first + block;
    if (first < reach || end > A.nodes - reach) {
      for (int i = first; i < std::min(end, A.nodes); ++i) near_an_end(i);
      return;
    }
    const SweepRow<Real, InnerStencilRows, Sweep> inner{{{rows}, A}, sweep};
    // Each branch tells the compiler how the same test comes out within the loop.
    if (inner.outflow.across == nullptr) {
      FLOW3D_INDEPENDENT for (int i = first; i < end; ++i) inner(i);
    } else {  // NOLINT(bugprone-branch-clone)
      FLOW3D_INDEPENDENT for (int i = first; i < end; ++i) inner(i);
    }
  });
}
#endif

/// Collective.
template <class Real, class Rows, class Sweep>
void run(const std::string& label, const Rows& rows, const Network& A, const Sweep& sweep) {
#if FLOW3D_HAS_CUDA
  const EdgeFlow<Sweep> along = edge_flows(A.border, sweep);
  if (const BorderRows border(A.border); border.teams() > 0) {
    const TeamShape shape = streaming_team(limits());
    return device::parallel_for(label,
                                teams(border.teams() + divide_up(A.nodes, shape.threads), shape),
                                SweepWithBorder<Real, Rows, Sweep>{
                                    {rows, A}, border, along, A.border.has_row.data(), A.nodes});
  }
#else
  flow_across(A.border, sweep);
  if constexpr (std::is_same_v<Rows, StencilRows>)
    return sweep_in_blocks<Real>(label, rows, A, sweep);
#endif
  for_each(label, A.nodes, SweepRow<Real, Rows, Sweep>{{rows, A}, sweep});
}

template <class Real, class Sweep>
void run(const std::string& label, const Network& A, const Sweep& sweep) {
  with_rows(A.edges, [&](const auto& rows) { run<Real>(label, rows, A, sweep); });
}

}  // namespace flow3d::multigrid
