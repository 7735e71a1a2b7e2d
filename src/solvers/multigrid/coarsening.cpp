#include "solvers/multigrid/coarsening.hpp"

#include <utility>

#include "solvers/multigrid/views.hpp"

namespace flow3d::multigrid {
namespace kernels {

/// Summing two rows takes the square of their length, so a node with a long row stays alone. It
/// counts as one whose border far outweighs its other edges.
struct LongRows {
  int longest;

  KOKKOS_FUNCTION NodeWeight weight(NodeWeight usual, int length) const {
    return {usual.diagonal, length > longest ? 100 * usual.diagonal : usual.border};
  }
};

/// A node whose row sum is `dominant` times its conductances is left to the smoother.
template <class Rows>
Array<NodeWeight> weigh_nodes(const Rows& rows, const LevelMatrix& A, float dominant,
                              LongRows long_rows, Arena& arena) {
  Array<NodeWeight> result = arena.take<NodeWeight>("multigrid::weights", A.nodes);
  const auto weights = view(result);
  const auto row_sum = view(A.row_sum);
  const Conductances<Rows> conductance(rows, A.border);
  device::parallel_for(
      "multigrid::weigh_nodes", range(A.space, A.nodes), KOKKOS_LAMBDA(int i) {
        const float sum = conductance(i);
        const float s = at_least(row_sum(i), 0.0F);
        weights(i) = long_rows.weight({s >= dominant * sum ? 0 : s + sum, conductance.on_border(i)},
                                      rows[i].length);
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
double sum_asymmetry(const Rows& rows, const LevelMatrix& A, Arena& arena) {
  return sum_over<1>(
      "multigrid::asymmetry", A.space, A.nodes, arena, KOKKOS_LAMBDA(int i, Sums<1>& sum) {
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
SlicedEll symmetric_part(const Rows& rows, const LevelMatrix& A, Arena& arena) {
  const Array<int> lengths = arena.take<int>("multigrid::lengths", A.nodes);
  const auto room = view(lengths);
  device::parallel_for(
      "multigrid::lengths", range(A.space, A.nodes),
      KOKKOS_LAMBDA(int i) { room(i) = rows[i].length; });
  SlicedEll stored = make_sliced_ell(A.space, lengths, arena);
  const EllRows mean(stored);
  device::parallel_for(
      "multigrid::symmetric_part", range(A.space, A.nodes), KOKKOS_LAMBDA(int i) {
        const auto row = rows[i];
        EllRows::Row result = mean.open(i);
        for (int k = 0; k < row.length; ++k) {
          if (!exists(row[k])) continue;
          const Edge back = edge_between(rows, row[k].to, i);
          const Edge edge{row[k].to, exists(back) ? 0.5F * (row[k].t + back.t) : 0};
          result.add(edge);
        }
        mean.close(i, result);
      });
  return stored;
}

/// Numbers pairs and single nodes in the order of their first members, which keeps locality.
/// Replaces the weights with theirs.
template <class Rows>
Aggregates number_pairs(const Space& space, const Rows& rows, const Array<const int>& mates,
                        Array<NodeWeight>& weights, LongRows long_rows, Arena& arena) {
  Aggregates pairs{0, 2, {}, arena.take<int>("multigrid::aggregate_of", mates.size()), {}};
  const auto mate = view(mates);
  const auto single = view(weights);
  const auto pair_of = view(pairs.of);
  device::parallel_scan(
      "multigrid::number_pairs", range(space, mates.size()),
      KOKKOS_LAMBDA(int i, int& count, bool last_pass) {
        const bool leads = mate(i) > i || (mate(i) < 0 && single(i).diagonal != 0);
        if (last_pass) pair_of(i) = leads ? count : -1;
        count += leads ? 1 : 0;
      },
      pairs.count);

  pairs.members = arena.take<int>("multigrid::members", 2 * static_cast<std::size_t>(pairs.count));
  pairs.room = arena.take<int>("multigrid::room", pairs.count);
  const Array<NodeWeight> sums = arena.take<NodeWeight>("multigrid::weights", pairs.count);
  const auto members = view(pairs.members, 2);
  const auto room = view(pairs.room);
  const auto both = view(sums);
  device::parallel_for(
      "multigrid::join_pairs", range(space, mates.size()), KOKKOS_LAMBDA(int i) {
        const int j = mate(i);
        if (j >= 0 && j < i) {
          pair_of(i) = pair_of(j);
        } else if (const int I = pair_of(i); I >= 0) {
          const NodeWeight other = j < 0 ? NodeWeight{0, 0} : single(j);
          members(I, 0) = i;
          members(I, 1) = j;
          const int edges = room(I) = rows[i].length + (j < 0 ? 0 : rows[j].length - 2);
          both(I) = long_rows.weight(
              {single(i).diagonal + other.diagonal, single(i).border + other.border}, edges);
        }
      });
  weights = sums;
  return pairs;
}

/// The aggregates of nodes that pairs of `inner` make.
Aggregates compose(const Space& space, const Aggregates& inner, const Aggregates& pairs,
                   Arena& arena) {
  const int width = inner.width;
  Aggregates outer{pairs.count,
                   2 * width,
                   arena.take<int>("multigrid::members", pairs.members.size() * width),
                   inner.of,
                   {}};
  const auto halves = view(pairs.members);
  const auto of_half = view(inner.members, width);
  const auto members = view(outer.members);
  device::parallel_for(
      "multigrid::compose_members", range(space, members.size()), KOKKOS_LAMBDA(int m) {
        const int half = halves(m / width);
        members(m) = half < 0 ? -1 : of_half(half, m % width);
      });

  const auto pair_of = view(pairs.of);
  const auto aggregate_of = view(outer.of);
  device::parallel_for(
      "multigrid::compose_owners", range(space, aggregate_of.size()), KOKKOS_LAMBDA(int i) {
        if (aggregate_of(i) >= 0) aggregate_of(i) = pair_of(aggregate_of(i));
      });
  return outer;
}

/// A copy without the room that went unused.
SlicedEll compact(const Space& space, const SlicedEll& loose, Arena& arena) {
  SlicedEll tight = make_sliced_ell(space, loose.lengths, arena);
  const EllRows from(loose);
  const EllRows to(tight);
  device::parallel_for(
      "multigrid::compact", range(space, loose.lengths.size()), KOKKOS_LAMBDA(int i) {
        const EllRows::Row row = from[i];
        EllRows::Row copy = to.open(i);
        for (int k = 0; k < row.length; ++k) copy.add(row[k]);
        to.close(i, copy);
      });
  return tight;
}

}  // namespace kernels

namespace {

/// A few more passes are cheaper than one more level, most of all on a GPU, which waits for each.
/// But their quality is not tested, and only a graph with many edges keeps such aggregates compact.
bool is_coarse_enough(const LevelMatrix& A, const Aggregates& aggregates, int enough) {
  constexpr int reach = 4;
  constexpr GlobalIndex many_edges = 12;  // For each node.
  if (aggregates.count <= enough) return true;
  if (aggregates.width < usual_width) return false;
  return aggregates.count > reach * enough || aggregates.width >= 2 * reach * usual_width ||
         count_edges(A) < many_edges * A.nodes;
}

}  // namespace

SlicedEll make_sliced_ell(const Space& space, const Array<const int>& room, Arena& arena) {
  const int rows = static_cast<int>(room.size());
  const int slices = divide_up(rows, slice_height);
  SlicedEll stored{arena.take<int>("multigrid::starts", slices),
                   arena.take<int>("multigrid::lengths", rows),
                   {}};
  const auto lengths = view(room);
  const auto starts = view(stored.starts);

  device::parallel_for(
      "multigrid::slice_widths", range(space, slices), KOKKOS_LAMBDA(int slice) {
        int width = 0;
        for (int k = 0; k < slice_height; ++k) {
          const int i = slice * slice_height + k;
          if (i < rows && lengths(i) > width) width = lengths(i);
        }
        starts(slice) = divide_up(width, row_step) * row_step;
      });
  int total = 0;
  device::parallel_scan(
      "multigrid::slice_starts", range(space, slices),
      KOKKOS_LAMBDA(int slice, int& start, bool last_pass) {
        const int width = starts(slice);
        if (last_pass) starts(slice) = start;
        start += width;
      },
      total);
  stored.edges =
      arena.take<Edge>("multigrid::edges", static_cast<std::size_t>(total) * slice_height);
  return stored;
}

GlobalIndex count_edges(const LevelMatrix& A) {
  GlobalIndex edges = GlobalIndex{A.nodes} * Stencil::arms;
  if (const SlicedEll* stored = std::get_if<SlicedEll>(&A.edges)) {
    const auto lengths = view(stored->lengths);
    device::parallel_reduce(
        "multigrid::count_edges", range(A.space, A.nodes),
        KOKKOS_LAMBDA(int i, GlobalIndex& sum) { sum += lengths(i); }, edges);
  }
  return global_sum(A.distribution().comm, edges + static_cast<GlobalIndex>(A.border.links.size()));
}

bool is_unsymmetric(const LevelMatrix& A, Arena& arena) {
  constexpr double most_share = 0.01;
  const double sum =
      with_rows(A.edges, [&](const auto& rows) { return kernels::sum_asymmetry(rows, A, arena); });
  return global_sum(A.distribution().comm, sum) >
         most_share * static_cast<double>(A.distribution().total());
}

Coarsening coarsen(const LevelMatrix& A, const CoarseningOptions& options, Arena& arena) {
  using namespace kernels;
  const Space& space = A.space;
  const float threshold = threshold_of(options.matching);
  const float dominant = dominance_of(options.matching);
  const LongRows long_rows{options.longest_row};
  Edges edges = A.edges;
  Array<NodeWeight> weights = with_rows(
      edges, [&](const auto& rows) { return weigh_nodes(rows, A, dominant, long_rows, arena); });
  if (options.unsymmetric)
    edges = with_rows(edges, [&](const auto& rows) { return symmetric_part(rows, A, arena); });
  const Edges own_edges = edges;
  const Array<NodeWeight> own_weights = weights;

  Coarsening coarse{{}, {}, A.row_sum};
  Aggregates& aggregates = coarse.aggregates;
  do {
    Array<int> mates = find_mates(space, edges, weights, threshold, arena);
    // Testing the second pass too would slow the coarsening of 27-point stencils.
    if (2 * aggregates.width == usual_width && threshold > 0)
      part_poor_mates(space, own_edges, A.row_sum, own_weights, aggregates, mates);
    const Aggregates pairs = with_rows(edges, [&](const auto& rows) {
      return number_pairs(space, rows, std::exchange(mates, {}), weights, long_rows, arena);
    });
    aggregates = aggregates.width == 0 ? pairs : compose(space, aggregates, pairs, arena);
    const Array<float> row_sum =
        std::exchange(coarse.row_sum, arena.take<float>("multigrid::row_sum", pairs.count));
    coarse.edges = make_sliced_ell(space, pairs.room, arena);
    galerkin_product(space, edges, row_sum, pairs, coarse.edges, coarse.row_sum);
    edges = coarse.edges;
  } while (!is_coarse_enough(A, aggregates, options.enough));

  // A CPU's prefetching would read the gaps between rows too.
  if (!config::has_gpu) coarse.edges = compact(space, coarse.edges, arena);
  if (options.unsymmetric)
    galerkin_product(space, A.edges, A.row_sum, aggregates, coarse.edges, coarse.row_sum);
  return coarse;
}

}  // namespace flow3d::multigrid
