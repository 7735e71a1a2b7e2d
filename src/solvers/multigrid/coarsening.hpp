#pragma once

// From one level's matrix to the next, by pairwise aggregation.

#include "runtime/limits.hpp"
#include "solvers/multigrid/interpolation.hpp"

namespace flow3d::multigrid {

/// Three passes of matching give aggregates of up to so many nodes.
inline constexpr int usual_width = 8;

/// What it takes to follow a vector of a level by elements of other ranks.
struct Ghosts {
  Ghosts() = default;
  Ghosts(const std::shared_ptr<const Halo>& plan, Arena& arena)
      : halo(plan),
        outgoing(arena.take<float>("multigrid::outgoing", plan->exported().size())),
        extended(arena.take<float>("multigrid::extended", plan->owned_and_ghosts())) {}

  std::shared_ptr<const Halo> halo;
  Array<float> outgoing, extended;
};

/// On several ranks, a level that is so many times smaller than the one above is worth two visits.
inline constexpr double least_shrinkage = 2.5;

/// Groups of nodes, each of which is a node of the next level.
struct Aggregates {
  int count = 0;
  int width = 0;       ///< The most members that one can have.
  Array<int> members;  ///< `width` places for each: the least first, and -1 in the empty ones.
  Array<int> of;       ///< For each node; -1 if it is left to the smoother.
  Array<int> room;     ///< Only for pairs: no fewer than the edges of each.

  /// Only if aggregates may span ranks: the ghosts that `members` and `of` then count too.
  Ghosts far_members{}, far_aggregates{};

  bool span_ranks() const { return far_members.halo != nullptr; }
};

/// Which nodes may pair up. Each is the next resort if the one before barely shrinks a level.
enum class Matching {
  strong,    ///< Those whose edge has a quarter of the largest weight at both its ends.
  any_pair,  ///< Any neighbours.
  none       ///< All nodes are left to the smoother.
};

/// An edge needs this share of the largest weight at its ends.
inline float threshold_of(Matching matching) { return matching == Matching::strong ? 0.25F : 0; }

/// A node whose row sum is so many times its conductances is left to the smoother.
inline float dominance_of(Matching matching) { return matching == Matching::none ? 0 : 4; }

struct CoarseningOptions {
  Matching matching = Matching::strong;

  /// Pairing stops early at this many aggregates, and goes on if that is within reach.
  int enough = 0;

  /// Whether t_ij and t_ji may differ so much that each node would choose its upstream neighbour.
  bool unsymmetric = false;

  /// A node with more edges than this finds no mate.
  int longest_row = 0;
};

/// Whether t_ij and t_ji differ by more than 2%, on average. Collective.
bool is_unsymmetric(const LevelMatrix& A, Arena& arena);

/// Aggregates, and the matrix between them, but for its border.
struct Coarsening {
  Aggregates aggregates;
  SlicedEll edges;
  Array<float> row_sum;
};

/// By matching, usually three times.
Coarsening coarsen(const LevelMatrix& A, const CoarseningOptions& options, Arena& arena);

/// Aggregates of up to `width` nodes of any ranks, made on the host. Collective.
Aggregation aggregate_across_ranks(const Graph& A, const CoarseningOptions& options, int width);

/// Such aggregates of the usual width on the device, given their constant interpolation.
/// Collective.
Aggregates make_aggregates(const Graph& A, const Interpolation& P, Arena& arena);

/// What matching knows of a node, summed over the level's own nodes that it stands for.
struct alignas(8) NodeWeight {
  float diagonal;  ///< 0 for a node that is left to the smoother.
  float border;    ///< The part of it that leads where no pair can form.
};

/// One pass of matching: each node's mate, or -1. A node that finds no mate stays alone: joining it
/// to a neighbour's pair would triple the iterations on SPE10.
Array<int> find_mates(const Space& space, const Edges& edges,
                      const Array<const NodeWeight>& weights, float threshold, Arena& arena);

/// Parts the mates that would make a poor aggregate. They are aggregates of up to 4 nodes of a
/// level with these edges, row sums and weights.
void part_poor_mates(const Space& space, const Edges& edges, const Array<float>& row_sum,
                     const Array<const NodeWeight>& weights, const Aggregates& halves,
                     const Array<int>& mates);

/// P^T A P, where P is constant on each aggregate. Conductances and row sums add up, and an edge to
/// a node in no aggregate goes into the row sum.
void galerkin_product(const Space& space, const Edges& edges, const Array<float>& row_sum,
                      const Aggregates& aggregates, const SlicedEll& coarse,
                      const Array<float>& coarse_row_sum);

/// A warp that sums an aggregate holds two copies of each of its members' edges.
inline constexpr int edge_bytes = 2 * sizeof(Edge);

/// For a Galerkin product with a warp for each aggregate. One whose edges do not fit is left to one
/// lane. A small level has too few warps to fill the device, so each gets all that 48 KB allow.
inline TeamShape galerkin_team(int aggregates, int width, const Limits& device) {
  constexpr int lanes = 32;
  const int warps = std::max(team_of(4 * lanes, device).threads / lanes, 1);
  const int wanted = aggregates < 20'000 ? 720 : 64 + 20 * width;
  const int edges = std::min(wanted, scratch_room(warps, device) / warps / edge_bytes);
  return {warps, warps * edges * edge_bytes, lanes};
}

}  // namespace flow3d::multigrid
