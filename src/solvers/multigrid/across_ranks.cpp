// Aggregates that span ranks, for a level whose strong edges the partition has cut: thin layers in
// horizontal slabs, say, once each slab's columns have become single nodes.

#include <algorithm>

#include "solvers/multigrid/coarsening.hpp"
#include "solvers/multigrid/matching.hpp"

namespace flow3d::multigrid {
namespace {

constexpr GlobalIndex none = -1;

using Numbers = std::vector<GlobalIndex>;

std::shared_ptr<const Halo> halo_for(const Distribution& rows, const Numbers& wanted) {
  Numbers ghosts;
  std::copy_if(wanted.begin(), wanted.end(), std::back_inserter(ghosts),
               [&](GlobalIndex i) { return i != none && !rows.owns(i); });
  return std::make_shared<const Halo>(rows, std::move(ghosts));
}

/// A distributed graph on the host, in the form of graph_of. All is collective.
class Graph {
 public:
  /// Any rank may give any entry.
  Graph(Space space, const Distribution& rows, std::vector<Entry> entries, Arena& arena)
      : space_(std::move(space)),
        arena_(&arena),
        entries_(sum_at_owners(rows, rows.total(), std::move(entries))) {
    Numbers columns;
    for (const Entry& entry : entries_) columns.push_back(entry.column);
    halo_ = halo_for(rows, columns);
    for (const GlobalIndex j : columns) columns_.push_back(halo_->to_local(j));
  }

  const Distribution& rows() const { return halo_->distribution(); }
  const Halo& halo() const { return *halo_; }
  const std::vector<Entry>& entries() const { return entries_; }

  /// use(i, j, t) for each of this rank's entries, in local indices.
  template <class Use>
  void for_each_entry(const Use& use) const {
    for (std::size_t k = 0; k < entries_.size(); ++k)
      use(static_cast<int>(entries_[k].row - rows().first()), columns_[k], entries_[k].value);
  }

  /// The values of this rank's nodes, followed by those of the ghosts of a halo.
  template <class T>
  std::vector<T> with_ghosts(const std::vector<T>& own, const Halo& ghosts) const {
    std::vector<double> all(own.begin(), own.begin() + ghosts.owned());
    all.resize(ghosts.owned_and_ghosts());
    const Vector on_device = arena_->take_copy("multigrid::graph", all);
    ghosts.exchange(space_, on_device);
    all = to_host(on_device);
    return {all.begin(), all.end()};
  }

  template <class T>
  std::vector<T> with_ghosts(const std::vector<T>& own) const {
    return with_ghosts(own, *halo_);
  }

  /// The graph between aggregates, given each node's.
  Graph contracted(const Distribution& aggregates, const Numbers& aggregate_of) const {
    const Numbers of = with_ghosts(aggregate_of);
    std::vector<Entry> coarse;
    for_each_entry([&](int i, int j, double t) {
      if (of[i] != none && (i == j || of[j] != of[i]))
        coarse.push_back({of[i], of[j] == none ? of[i] : of[j], t});
    });
    return {space_, aggregates, std::move(coarse), *arena_};
  }

 private:
  Space space_;
  Arena* arena_;
  std::vector<Entry> entries_;
  std::vector<int> columns_;
  std::shared_ptr<const Halo> halo_;
};

/// (t_ij + t_ji) / 2
std::vector<Entry> symmetric_part(std::vector<Entry> graph) {
  for (std::size_t k = graph.size(); k-- > 0;) {
    graph[k].value /= 2;
    graph.push_back({graph[k].column, graph[k].row, graph[k].value});
  }
  return graph;
}

/// 0 for a node that is left to the smoother.
std::vector<double> diagonals_of(const Graph& graph, double dominance) {
  std::vector<double> d(graph.rows().owned());
  std::vector<double> s(d.size());
  graph.for_each_entry([&](int i, int j, double t) { (i == j ? s : d)[i] += std::max(t, 0.0); });
  for (std::size_t i = 0; i < d.size(); ++i) d[i] = s[i] >= dominance * d[i] ? 0 : s[i] + d[i];
  return d;
}

/// Each node's mate, or none.
Numbers find_mates(const Graph& graph, const std::vector<double>& diagonals, double threshold) {
  const Halo& halo = graph.halo();
  const std::vector<double> d = graph.with_ghosts(diagonals);
  const auto weight = [&](int i, int j, double t) {
    return i != j && d[i] > 0 && d[j] > 0 ? t * (1 / d[i] + 1 / d[j]) : 0;
  };
  std::vector<double> least(halo.owned());
  graph.for_each_entry(
      [&](int i, int j, double t) { least[i] = std::max(least[i], threshold * weight(i, j, t)); });

  Numbers mates(halo.owned(), none);
  for (int round = 0; round < matching_rounds; ++round) {
    least = graph.with_ghosts(least);
    std::vector<Choice<GlobalIndex>> choices;
    for (int i = 0; i < halo.owned(); ++i) choices.push_back({halo.to_global(i)});
    graph.for_each_entry([&](int i, int j, double t) {
      const double w = weight(i, j, t);
      if (w > 0 && w >= least[i] && w >= least[j])
        choices[i].consider(halo.to_global(j), static_cast<float>(w));
    });
    Numbers chosen;
    for (const auto& choice : choices) chosen.push_back(choice.j);
    chosen = graph.with_ghosts(chosen);
    for (int i = 0; i < halo.owned(); ++i) {
      if (chosen[i] == none || chosen[halo.to_local(chosen[i])] != halo.to_global(i)) continue;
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

/// The distribution of the pairs and single nodes, and the number of each node's.
std::pair<Distribution, Numbers> number_pairs(const Graph& graph, const std::vector<double>& d,
                                              const Numbers& mates) {
  const Distribution& rows = graph.rows();
  Numbers pair_of(rows.owned(), none);
  int count = 0;
  for (int i = 0; i < rows.owned(); ++i) {
    if (mates[i] == none ? d[i] > 0 : leads(rows, rows.first() + i, mates[i])) pair_of[i] = count++;
  }
  const Distribution pairs = distribute(rows.comm, count);
  for (GlobalIndex& pair : pair_of) pair += pair == none ? 0 : pairs.first();
  const Numbers of_leaders = graph.with_ghosts(pair_of);
  for (int i = 0; i < rows.owned(); ++i) {
    if (pair_of[i] == none && mates[i] != none)
      pair_of[i] = of_leaders[graph.halo().to_local(mates[i])];
  }
  return {pairs, pair_of};
}

Ghosts make_ghosts(const std::shared_ptr<const Halo>& halo, Arena& arena) {
  return {halo, arena.take<double>("multigrid::outgoing", halo->exported().size()),
          arena.take<double>("multigrid::incoming", halo->ghosts().size()),
          arena.take<float>("multigrid::extended", halo->owned_and_ghosts())};
}

Aggregates make_aggregates(const Distribution& fine, const Distribution& coarse,
                           const Numbers& aggregate_of, Arena& arena) {
  const auto coarse_halo = halo_for(coarse, aggregate_of);
  std::vector<int> of;
  std::vector<Entry> restriction;
  for (int i = 0; i < fine.owned(); ++i) {
    of.push_back(aggregate_of[i] == none ? -1 : coarse_halo->to_local(aggregate_of[i]));
    if (aggregate_of[i] != none) restriction.push_back({aggregate_of[i], fine.first() + i, 1});
  }
  restriction = sum_at_owners(coarse, fine.total(), std::move(restriction));

  Numbers nodes;
  for (const Entry& entry : restriction) nodes.push_back(entry.column);
  const auto fine_halo = halo_for(fine, nodes);
  std::vector<int> members(static_cast<std::size_t>(coarse.owned()) * usual_width, -1);
  for (const Entry& entry : restriction) {
    int* const first = &members[(entry.row - coarse.first()) * usual_width];
    int* const place = std::find(first, first + usual_width, -1);
    *place = fine_halo->to_local(entry.column);
    if (*place < *first) std::swap(*place, *first);
  }
  return {coarse.owned(),
          usual_width,
          arena.take_copy("multigrid::members", members),
          arena.take_copy("multigrid::aggregate_of", of),
          {},
          make_ghosts(fine_halo, arena),
          make_ghosts(coarse_halo, arena)};
}

}  // namespace

// The aggregates are not tested for quality, so a third pass is made only if two are not enough for
// a W-cycle.
Aggregates aggregate_across_ranks(const LevelMatrix& A, const CoarseningOptions& options,
                                  Arena& arena) {
  const Distribution& fine = A.distribution();
  Graph graph(A.space, fine, options.unsymmetric ? symmetric_part(graph_of(A)) : graph_of(A),
              arena);
  std::vector<double> d = diagonals_of(graph, dominance_of(options.matching));
  Numbers aggregate_of(fine.owned());
  std::iota(aggregate_of.begin(), aggregate_of.end(), fine.first());
  for (int width = 2;; width *= 2) {
    const auto [pairs, pair_of] =
        number_pairs(graph, d, find_mates(graph, d, threshold_of(options.matching)));
    const auto halo = halo_for(graph.rows(), aggregate_of);
    const Numbers renumbered = graph.with_ghosts(pair_of, *halo);
    for (GlobalIndex& I : aggregate_of) I = I == none ? none : renumbered[halo->to_local(I)];
    if (width == usual_width || 3 * pairs.total() <= fine.total())
      return make_aggregates(fine, pairs, aggregate_of, arena);

    std::vector<Entry> sums;
    for (std::size_t i = 0; i < d.size(); ++i) {
      if (pair_of[i] != none) sums.push_back({pair_of[i], 0, d[i]});
    }
    d.clear();
    for (const Entry& sum : sum_at_owners(pairs, 1, std::move(sums))) d.push_back(sum.value);
    graph = graph.contracted(pairs, pair_of);
  }
}

Matrix galerkin_across_ranks(const LevelMatrix& A, const Aggregates& aggregates, Arena& arena) {
  const Halo& halo = *aggregates.far_aggregates.halo;
  Numbers aggregate_of;
  for (const int I : to_host(aggregates.of))
    aggregate_of.push_back(I < 0 ? none : halo.to_global(I));
  const Distribution& rows = halo.distribution();
  std::vector<Entry> entries =
      Graph(A.space, A.distribution(), graph_of(A), arena).contracted(rows, aggregate_of).entries();
  graph_to_matrix(rows, entries);
  return make_matrix(A.space, rows, rows, std::move(entries));
}

}  // namespace flow3d::multigrid
