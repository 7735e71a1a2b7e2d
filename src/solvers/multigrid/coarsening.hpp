#pragma once

// From one level's matrix to the next, by pairwise aggregation.

#include "runtime/limits.hpp"
#include "solvers/multigrid/matrix.hpp"

namespace flow3d::multigrid {

/// Three passes of matching give aggregates of up to so many nodes.
inline constexpr int usual_width = 8;

/// Groups of one rank's nodes, each of which is a node of the next level.
struct Aggregates {
  int count = 0;
  int width = 0;       ///< The most members that one can have.
  Array<int> members;  ///< `width` places for each: the least first, and -1 in the empty ones.
  Array<int> of;       ///< For each node; -1 if it is left to the smoother.
  Array<int> room;     ///< Only for pairs: no fewer than the edges of each.
};

/// Which nodes may pair up. Each is the next resort if the one before barely shrinks a level.
enum class Matching {
  strong,    ///< Those whose edge has a quarter of the largest weight at both its ends.
  any_pair,  ///< Any neighbours.
  none       ///< All nodes are left to the smoother.
};

struct CoarseningOptions {
  Matching matching = Matching::strong;

  /// Pairing stops early at this many aggregates, and goes on if that is within reach.
  int enough = 0;

  /// Whether t_ij and t_ji may differ so much that each node would choose its upstream neighbour.
  bool unsymmetric = false;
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

/// What matching knows of a node, summed over the level's own nodes that it stands for.
struct alignas(8) NodeWeight {
  float diagonal;  ///< 0 for a node that is left to the smoother.
  float border;    ///< The part of it that leads where no pair can form.
};

/// One pass of matching: each node's mate, or -1. An edge needs this share of the largest weight at
/// its ends. A node that finds no mate stays alone: joining it to a neighbour's pair would triple
/// the iterations on SPE10.
Array<int> find_mates(const Space& space, const Edges& edges,
                      const Array<const NodeWeight>& weights, float threshold, Arena& arena);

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
