// Aggregates that span ranks, for a level whose strong edges the partition has cut: thin layers in
// horizontal slabs, say, once each slab's columns have become single nodes.

#include <algorithm>
#include <numeric>

#include "solvers/multigrid/coarsening.hpp"
#include "solvers/multigrid/matching.hpp"

namespace flow3d::multigrid {
namespace {

/// use(i, j, t) for each of this rank's entries.
template <class Use>
void for_each_entry(const Graph& graph, const Use& use) {
  for (int i = 0; i < graph.rows(); ++i)
    graph.for_each_in(i, [&](int j, double t) { use(i, j, t); });
}

/// 0 for a node that is left to the smoother.
std::vector<double> diagonals_of(const Graph& graph, double dominance) {
  std::vector<double> d(graph.rows());
  std::vector<double> s(d.size());
  for_each_entry(graph, [&](int i, int j, double t) { (i == j ? s : d)[i] += std::max(t, 0.0); });
  for (std::size_t i = 0; i < d.size(); ++i) d[i] = s[i] >= dominance * d[i] ? 0 : s[i] + d[i];
  return d;
}

/// Each node's mate, or none.
Numbers find_mates(const Graph& graph, const std::vector<double>& diagonals, double threshold) {
  const Halo& halo = *graph.halo;
  const std::vector<double> d = halo.with_ghosts(diagonals);
  const auto weight = [&](int i, int j, double t) {
    return i != j && d[i] > 0 && d[j] > 0 ? t * (1 / d[i] + 1 / d[j]) : 0;
  };
  std::vector<double> least(halo.owned(), threshold * least_best_weight);
  for_each_entry(graph, [&](int i, int j, double t) {
    least[i] = std::max(least[i], threshold * weight(i, j, t));
  });

  Numbers mates(halo.owned(), no_index);
  for (int round = 0; round < matching_rounds; ++round) {
    least = halo.with_ghosts(least);
    std::vector<Choice<GlobalIndex>> choices;
    for (int i = 0; i < halo.owned(); ++i) choices.push_back({halo.to_global(i)});
    for_each_entry(graph, [&](int i, int j, double t) {
      const double w = weight(i, j, t);
      if (w > 0 && w >= least[i] && w >= least[j])
        choices[i].consider(halo.to_global(j), static_cast<float>(w));
    });
    Numbers chosen;
    for (const auto& choice : choices) chosen.push_back(choice.j);
    chosen = halo.with_ghosts(chosen);
    for (int i = 0; i < halo.owned(); ++i) {
      if (chosen[i] == no_index || chosen[halo.to_local(chosen[i])] != halo.to_global(i)) continue;
      mates[i] = chosen[i];
      least[i] = HUGE_VAL;
    }
  }
  return mates;
}

/// Whether the rank of node i gets its pair with j. Of two ranks, the lower gets the pairs with the
/// first half of its nodes. So each has a share that hangs together.
bool leads(const Distribution& rows, GlobalIndex i, GlobalIndex j) {
  if (rows.owns(j)) return i < j;
  const int lower = rows.owner(std::min(i, j));
  return (2 * std::min(i, j) < rows.starts[lower] + rows.starts[lower + 1]) == (i < j);
}

/// Into pairs and single nodes.
Aggregation number_pairs(const Graph& graph, const std::vector<double>& d, const Numbers& mates) {
  const Distribution& rows = graph.halo->distribution();
  Numbers pair_of(rows.owned(), no_index);
  int count = 0;
  for (int i = 0; i < rows.owned(); ++i) {
    if (mates[i] == no_index ? d[i] > 0 : leads(rows, rows.first() + i, mates[i]))
      pair_of[i] = count++;
  }
  const Distribution pairs = distribute_like(rows, count);
  for (GlobalIndex& pair : pair_of) pair += pair == no_index ? 0 : pairs.first();
  const Numbers of_leaders = graph.halo->with_ghosts(pair_of);
  for (int i = 0; i < rows.owned(); ++i) {
    if (pair_of[i] == no_index && mates[i] != no_index)
      pair_of[i] = of_leaders[graph.halo->to_local(mates[i])];
  }
  return {pairs, pair_of};
}

/// The members of this rank's aggregates.
HostMatrix members_of(const Interpolation& P, const Graph& fine) {
  return sum_ghost_rows(P.transpose, *P.halo, *fine.halo);
}

std::vector<double> restricted(const HostMatrix& members, const std::vector<double>& values) {
  const std::vector<double> all = members.halo->with_ghosts(values);
  std::vector<double> sums(members.rows());
  for_each_entry(members, [&](int I, int i, double /*one*/) { sums[I] += all[i]; });
  return sums;
}

}  // namespace

// The aggregates are not tested for quality, so the passes end as soon as the level has shrunk
// enough for their width.
Aggregation aggregate_across_ranks(const Graph& A, const CoarseningOptions& options, int width) {
  const Distribution& fine = A.halo->distribution();
  Graph graph = options.unsymmetric ? symmetric_part(A) : A;
  std::vector<double> d = diagonals_of(graph, dominance_of(options.matching));
  Numbers aggregate_of(fine.owned());
  std::iota(aggregate_of.begin(), aggregate_of.end(), fine.first());
  const double enough = static_cast<double>(fine.total()) / least_shrinkage * usual_width / width;
  for (int members = 2;; members *= 2) {
    const Aggregation pairs =
        number_pairs(graph, d, find_mates(graph, d, threshold_of(options.matching)));
    const auto halo = halo_for(graph.halo->distribution(), aggregate_of);
    const Numbers renumbered = halo->with_ghosts(pairs.of);
    for (GlobalIndex& I : aggregate_of)
      I = I == no_index ? no_index : renumbered[halo->to_local(I)];
    if (members == width || static_cast<double>(pairs.coarse.total()) <= enough)
      return {pairs.coarse, aggregate_of};

    const Interpolation P = constant_interpolation(graph, pairs);
    d = restricted(members_of(P, graph), d);
    graph = galerkin_product(graph, P);
  }
}

Aggregates make_aggregates(const Graph& A, const Interpolation& P, Arena& arena) {
  std::vector<int> of(A.rows(), -1);
  for (int i = 0; i < A.rows(); ++i) P.for_each_in(i, [&](int I, double /*one*/) { of[i] = I; });
  const HostMatrix lists = members_of(P, A);
  std::vector<int> members(static_cast<std::size_t>(lists.rows()) * usual_width, -1);
  for (int I = 0; I < lists.rows(); ++I) {
    std::partial_sort_copy(lists.columns.begin() + lists.offsets[I],
                           lists.columns.begin() + lists.offsets[I + 1],
                           members.begin() + std::ptrdiff_t{I} * usual_width, members.end());
  }
  return {lists.rows(),
          usual_width,
          arena.take_copy("multigrid::members", members),
          arena.take_copy("multigrid::aggregate_of", of),
          {},
          Ghosts(lists.halo, arena),
          Ghosts(P.halo, arena)};
}

}  // namespace flow3d::multigrid
