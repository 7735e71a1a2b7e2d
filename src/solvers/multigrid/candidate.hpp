#pragma once

#include "solvers/multigrid/level.hpp"

namespace flow3d::multigrid {

/// A level's aggregates, while the setup tries one kind of matching after another. All is
/// collective.
class CandidateAggregates {
 public:
  CandidateAggregates(const LevelMatrix& A, const CoarseningOptions& options, Arena& arena)
      : A_(A), options_(options), arena_(arena) {}

  void match_within_ranks(Matching matching);
  void match_across_ranks(Matching matching, int width);

  /// On all ranks.
  GlobalIndex count() const { return count_; }

  Aggregation on_host() const;

  /// Gives them to the level, and returns P^T A P for a constant P.
  LevelMatrix apply_to(Level& level) const;

 private:
  /// Frees the last ones.
  void begin(Matching matching);

  const LevelMatrix& A_;
  CoarseningOptions options_;
  Arena& arena_;
  Coarsening within_;
  Aggregation across_;
  std::optional<Graph> graph_;  ///< Only with aggregates across ranks.
  GlobalIndex count_ = 0;
};

}  // namespace flow3d::multigrid
