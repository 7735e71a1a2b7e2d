#include "solvers/multigrid/candidate.hpp"

#include "runtime/collective.hpp"

namespace flow3d::multigrid {

void CandidateAggregates::begin(Matching matching) {
  options_.matching = matching;
  within_ = {};
  across_ = {};
  graph_.reset();
}

void CandidateAggregates::match_within_ranks(Matching matching) {
  begin(matching);
  within_ = coarsen(A_, options_, arena_);
  count_ = global_sum(A_.distribution().comm, GlobalIndex{within_.aggregates.count});
}

void CandidateAggregates::match_across_ranks(Matching matching, int width) {
  begin(matching);
  across_ = aggregate_across_ranks(graph_.emplace(graph_of(A_)), options_, width);
  count_ = across_.coarse.total();
}

Aggregation CandidateAggregates::on_host() const {
  if (graph_) return across_;
  Aggregation all{distribute_like(A_.distribution(), within_.aggregates.count), {}};
  for (const int I : to_host(within_.aggregates.of))
    all.of.push_back(I < 0 ? no_index : all.coarse.first() + I);
  return all;
}

LevelMatrix CandidateAggregates::apply_to(Level& level) const {
  level.aggregation = across_;
  if (graph_) {
    const Interpolation P = constant_interpolation(*graph_, across_);
    level.aggregates = make_aggregates(*graph_, P, arena_);
    return level_from(A_.space, galerkin_product(*graph_, P), arena_);
  }
  const Aggregates& aggregates = level.aggregates = within_.aggregates;
  LevelMatrix coarse{A_.space, aggregates.count, within_.edges,
                     coarsen(A_.space, A_.border, aggregates.of, aggregates.count, arena_),
                     within_.row_sum};
  sum_sources(A_.space, coarse.border, 1.0F, A_.border.t, coarse.row_sum);
  return coarse;
}

}  // namespace flow3d::multigrid
