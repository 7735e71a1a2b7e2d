#include <numeric>

#include "runtime/collective.hpp"
#include "solvers/multigrid/level.hpp"

namespace flow3d::multigrid {
namespace {

DeviceCsr on_device(const HostCsr& A, Arena& arena) {
  return {arena.take_copy("transfer::offsets", A.offsets),
          arena.take_copy("transfer::columns", A.columns),
          arena.take_copy("transfer::values", A.values)};
}

/// D - A, in the place of the graph's entries.
HostCsr remainder_of(const Graph& A, const std::vector<float>& D) {
  HostCsr E{A.offsets, A.columns, {}};
  for (int i = 0; i < A.rows(); ++i) {
    const double diagonal =
        std::accumulate(A.values.begin() + A.offsets[i], A.values.begin() + A.offsets[i + 1], 0.0);
    A.for_each_in(i, [&](int j, double t) { E.values.push_back(j == i ? D[i] - diagonal : t); });
  }
  return E;
}

Transfer make_transfer(const Graph& A, const std::vector<float>& D, const Interpolation& P,
                       const HostCsr& AP, Arena& arena) {
  HostCsr E = remainder_of(A, D);
  RowBuilder terms(A.halo->owned_and_ghosts());
  for (int I = 0; I < P.transpose.rows(); ++I) {
    P.transpose.for_each_in(I, [&](int i, double p) { terms.add(p, E, i); });
    terms.end_row();
  }
  const HostMatrix restriction = sum_ghost_rows(terms.take(), *P.halo, *A.halo, A.halo->ghosts());

  RowBuilder prolongation(P.halo->owned_and_ghosts());
  for (int i = 0; i < A.rows(); ++i) {
    prolongation.add(1, P, i);
    prolongation.add(-1.0 / D[i], AP, i);
    prolongation.end_row();
    // E becomes I + D^-1 (D - A), with the columns of the restriction.
    for (int k = E.offsets[i]; k < E.offsets[i + 1]; ++k) {
      E.values[k] = E.values[k] / D[i] + (E.columns[k] == i ? 1 : 0);
      E.columns[k] = restriction.halo->to_local(A.halo->to_global(E.columns[k]));
    }
  }
  return {Ghosts(restriction.halo, arena), Ghosts(P.halo, arena), on_device(restriction, arena),
          on_device(E, arena), on_device(prolongation.take(), arena)};
}

GlobalIndex count_entries(const Graph& A) {
  return global_sum(A.halo->distribution().comm, static_cast<GlobalIndex>(A.values.size()));
}

}  // namespace

// Around hubs, smoothing can multiply the entries. The interpolation then stays constant.
LevelMatrix setup_transfer(Level& level, bool may_smooth, Arena& arena) {
  const Graph A = graph_of(level.A);
  const bool shrinks = level.aggregation.coarse.total() < level.A.distribution().total();
  for (bool smooths = may_smooth && shrinks;; smooths = false) {
    const Interpolation P =
        (smooths ? smoothed_interpolation : constant_interpolation)(A, level.aggregation);
    const HostCsr AP = product(A, P);
    const Graph coarse = galerkin_product(A, P, AP);
    if (smooths && count_entries(coarse) > 2 * count_entries(A)) continue;
    level.transfer.reset();  // To free its memory first.
    level.transfer = make_transfer(A, to_host(level.diagonal), P, AP, arena);
    return level_from(level.A.space, coarse, arena);
  }
}

}  // namespace flow3d::multigrid
