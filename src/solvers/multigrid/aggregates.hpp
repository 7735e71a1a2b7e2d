#pragma once

#include "runtime/limits.hpp"
#include "solvers/multigrid/network.hpp"

namespace flow3d::multigrid {

inline constexpr int usual_width = 8;

/// Groups of one rank's nodes, each of which is a node of the next level.
struct Aggregates {
  int count = 0;
  int width = 0;       ///< The most members that one can have.
  Array<int> members;  ///< `width` places for each: the least first, and -1 in the empty ones.
  Array<int> of;       ///< For each node; -1 if it is left to the smoother.
  Array<int> room;     ///< Only for pairs: no fewer than the edges of each.
};

struct Matching {
  /// An edge joins a pair only if its weight is this share of the largest at both its ends.
  float threshold = 0.25;

  /// Smoothing alone solves a row whose leak is this many times its conductances.
  float dominant = 4;

  /// Pairing stops early at this many aggregates, and goes on if that is within reach.
  int enough = 0;

  /// Whether t_ij and t_ji may differ so much that each node would choose its upstream neighbour.
  bool unsymmetric = false;
};

/// Whether t_ij and t_ji differ by more than 2%, on average. Collective.
bool is_unsymmetric(const Network& A, Arena& arena);

/// Aggregates, and the network between them, but for its border.
struct Coarsening {
  Aggregates aggregates;
  Graph edges;
  Array<float> leak;
};

/// By pairing, usually three times.
Coarsening coarsen(const Network& A, const Matching& matching, Arena& arena);

/// A warp that contracts an aggregate holds two copies of each of its members' edges.
inline constexpr int edge_bytes = 2 * sizeof(Edge);

/// For `contract` by a warp for each aggregate. One whose edges do not fit is left to one lane.
inline TeamShape contraction_team(int aggregates, int width, const Limits& device) {
  constexpr int lanes = 32;
  const int warps = std::max(team_of(4 * lanes, device).threads / lanes, 1);
  const int wanted = aggregates < 20'000 ? 720 : 64 + 20 * width;
  const int edges = std::min(wanted, scratch_room(warps, device) / warps / edge_bytes);
  return {warps, warps * edges * edge_bytes, lanes};
}

/// The Galerkin product P^T A P, where P is constant on each aggregate: conductances and leaks add
/// up, and an edge to a node in no aggregate becomes a leak.
void contract(const Edges& edges, const Array<float>& leak, const Aggregates& aggregates,
              const Graph& coarse, const Array<float>& coarse_leak);

}  // namespace flow3d::multigrid
