#include "solvers/multigrid/aggregates.hpp"

#include <utility>

#include "runtime/collective.hpp"
#include "solvers/multigrid/border_kernels.hpp"
#include "solvers/multigrid/pairs.hpp"
#include "solvers/multigrid/rows.hpp"

namespace flow3d::multigrid {
namespace kernels {

template <class Rows>
Array<Bulk> weigh_nodes(const Rows& rows, const Network& A, float dominant, Arena& arena) {
  sum_conductances(A.border);
  Array<Bulk> result = arena.take<Bulk>(A.nodes);
  Bulk* bulk = result.data();
  const float* leak = A.leak.data();
  const double* across = A.border.flow.data();
  for_each(
      "multigrid::weigh_nodes", A.nodes, KOKKOS_LAMBDA(int i) {
        const float border = across != nullptr ? static_cast<float>(across[i]) : 0;
        const float sum = border + conductance_of(rows, i);
        const float s = at_least(leak[i], 0.0F);
        bulk[i] = {s >= dominant * sum ? 0 : s + sum, border};
      });
  return result;
}

template <class Rows>
KOKKOS_FUNCTION Edge edge_between(const Rows& rows, int i, int j) {
  const auto row = rows[i];
  for (int k = 0; k < row.length; ++k) {
    if (row[k].to == j && exists(row[k])) return row[k];
  }
  return {j, no_entry};
}

/// The sum over all nodes of the unsymmetric share of their conductances.
template <class Rows>
double sum_asymmetry(const Rows& rows, int nodes, Arena& arena) {
  return sum_over<1>(
      "multigrid::asymmetry", nodes, arena, KOKKOS_LAMBDA(int i, Sums<1>& sum) {
        const auto row = rows[i];
        float difference = 0;
        float total = 0;
        for (int k = 0; k < row.length; ++k) {
          if (!exists(row[k])) continue;
          const float back = edge_between(rows, row[k].to, i).t;
          difference += std::fabs(row[k].t - back);
          total += std::fabs(row[k].t) + std::fabs(back);
        }
        sum[0] += total > 0 ? difference / total : 0;
      })[0];
}

/// The same edges with (t_ij + t_ji) / 2, or with 0 where j could never choose i.
template <class Rows>
Graph symmetric_part(const Rows& rows, int nodes, Arena& arena) {
  const Array<int> lengths = arena.take<int>(nodes);
  int* room = lengths.data();
  for_each(
      "multigrid::lengths", nodes, KOKKOS_LAMBDA(int i) { room[i] = rows[i].length; });
  Graph graph = make_graph(lengths, arena);
  const GraphRows mean = rows_of(graph);
  for_each(
      "multigrid::symmetric_part", nodes, KOKKOS_LAMBDA(int i) {
        const auto row = rows[i];
        GraphRows::Row result = mean.open(i);
        for (int k = 0; k < row.length; ++k) {
          if (!exists(row[k])) continue;
          const Edge back = edge_between(rows, row[k].to, i);
          const Edge edge{row[k].to, exists(back) ? 0.5F * (row[k].t + back.t) : 0};
          result.add(edge);
        }
        mean.close(i, result);
      });
  return graph;
}

/// Numbers pairs and single nodes in the order of their first members, which keeps locality.
/// Replaces `bulk` with theirs.
template <class Rows>
Aggregates number_pairs(const Rows& rows, const Array<const int>& mates, Array<Bulk>& bulk,
                        Arena& arena) {
  const int nodes = static_cast<int>(mates.size());
  Aggregates pairs{0, 2, {}, arena.take<int>(nodes), {}};
  const int* mate = mates.data();
  const Bulk* single = bulk.data();
  int* of = pairs.of.data();
  device::parallel_scan(
      "multigrid::number_pairs", Range(0, nodes),
      KOKKOS_LAMBDA(int i, int& count, bool last_pass) {
        const bool leads = mate[i] > i || (mate[i] < 0 && single[i].diagonal != 0);
        if (last_pass) of[i] = leads ? count : -1;
        count += leads ? 1 : 0;
      },
      pairs.count);

  pairs.members = arena.take<int>(2 * static_cast<std::size_t>(pairs.count));
  pairs.room = arena.take<int>(pairs.count);
  const Array<Bulk> sums = arena.take<Bulk>(pairs.count);
  int* members = pairs.members.data();
  int* room = pairs.room.data();
  Bulk* both = sums.data();
  for_each(
      "multigrid::join_pairs", nodes, KOKKOS_LAMBDA(int i) {
        const int j = mate[i];
        if (j >= 0 && j < i) {
          of[i] = of[j];
        } else if (const int I = of[i]; I >= 0) {
          const Bulk other = j < 0 ? Bulk{0, 0} : single[j];
          members[2 * I] = i;
          members[2 * I + 1] = j;
          both[I] = {single[i].diagonal + other.diagonal, single[i].border + other.border};
          room[I] = rows[i].length + (j < 0 ? 0 : rows[j].length - 2);
        }
      });
  bulk = sums;
  return pairs;
}

/// The aggregates of nodes that pairs of `inner` make.
Aggregates compose(const Aggregates& inner, const Aggregates& pairs, Arena& arena) {
  const int width = inner.width;
  Aggregates outer{
      pairs.count, 2 * width, arena.take<int>(pairs.members.size() * width), inner.of, {}};
  const int* halves = pairs.members.data();
  const int* of_half = inner.members.data();
  int* members = outer.members.data();
  for_each(
      "multigrid::compose_members", static_cast<int>(outer.members.size()), KOKKOS_LAMBDA(int m) {
        const int half = halves[m / width];
        members[m] = half < 0 ? -1 : of_half[half * width + m % width];
      });

  const int* pair_of = pairs.of.data();
  int* of = outer.of.data();
  for_each(
      "multigrid::compose_owners", static_cast<int>(outer.of.size()), KOKKOS_LAMBDA(int i) {
        if (of[i] >= 0) of[i] = pair_of[of[i]];
      });
  return outer;
}

}  // namespace kernels

namespace {

/// Up to two more passes are better than one more level.
bool is_coarse_enough(const Aggregates& aggregates, int enough) {
  const bool within_reach = aggregates.count <= 2 * enough && aggregates.width < 4 * usual_width;
  return aggregates.count <= enough || (aggregates.width >= usual_width && !within_reach);
}

}  // namespace

bool is_unsymmetric(const Network& A, Arena& arena) {
  constexpr double most_share = 0.01;
  const double sum =
      with_rows(A.edges, [&](auto rows) { return kernels::sum_asymmetry(rows, A.nodes, arena); });
  return global_sum(A.distribution().comm, sum) >
         most_share * static_cast<double>(A.distribution().total());
}

Coarsening coarsen(const Network& A, const Matching& matching, Arena& arena) {
  Edges edges = A.edges;
  Array<Bulk> bulk = with_rows(
      edges, [&](auto rows) { return kernels::weigh_nodes(rows, A, matching.dominant, arena); });
  if (matching.unsymmetric) {
    edges =
        with_rows(edges, [&](auto rows) { return kernels::symmetric_part(rows, A.nodes, arena); });
  }

  Coarsening coarse{{}, {}, A.leak};
  Aggregates& aggregates = coarse.aggregates;
  do {
    const Aggregates pairs = with_rows(edges, [&](auto rows) {
      return kernels::number_pairs(rows, find_mates(edges, bulk, matching.threshold, arena), bulk,
                                   arena);
    });
    aggregates = aggregates.width == 0 ? pairs : kernels::compose(aggregates, pairs, arena);
    const Array<float> leak = std::exchange(coarse.leak, arena.take<float>(pairs.count));
    coarse.edges = make_graph(pairs.room, arena);
    contract(edges, leak, pairs, coarse.edges, coarse.leak);
    edges = coarse.edges;
  } while (!is_coarse_enough(aggregates, matching.enough));

  // A CPU's prefetching would read the gaps between rows too.
  if (!config::has_gpu) coarse.edges = compact(coarse.edges, arena);
  if (matching.unsymmetric) contract(A.edges, A.leak, aggregates, coarse.edges, coarse.leak);
  return coarse;
}

}  // namespace flow3d::multigrid
