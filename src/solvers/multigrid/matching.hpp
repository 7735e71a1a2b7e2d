#pragma once

// Handshake matching. An edge weighs t_ij (1 / d_i + 1 / d_j), the inverse of Notay's bound on what
// a pair adds to the two-grid condition number. In each round every free node chooses its best free
// neighbour, and those that chose each other are a pair.

#include <cstring>

#include "core/types.hpp"

namespace flow3d::multigrid {

inline constexpr int matching_rounds = 3;

/// A node counts as having an edge of this weight at least. Otherwise a column of thin layers, once
/// its strong edges lie inside one pair, would pair sideways in the next pass.
inline constexpr float least_best_weight = 0.08F;

/// Weights are compared in coarse steps, so that a smooth trend does not make every node choose
/// the one above it. The odd factor keeps round weights off the edges of the steps.
FLOW3D_PORTABLE unsigned step_of(float weight) {
  const float shifted = 1.093F * weight;
  unsigned bits = 0;
  memcpy(&bits, &shifted, sizeof(bits));
  return 1 + (bits >> 22U);  // The exponent, and one more bit.
}

/// Ranks edges of equal weight alike from both ends. Every second edge along a constant offset
/// comes first, and then the farthest, which cuts a uniform grid into cubes, even if its sides are
/// odd. A hash decides the rest.
FLOW3D_PORTABLE std::uint64_t rank_of_edge(unsigned i, unsigned j) {
  const unsigned low = i < j ? i : j;
  const unsigned distance = i + j - 2 * low;
  unsigned hash = (low * 0x9E3779B1U + distance) * 0x85EBCA6BU;
  hash = (hash ^ (hash >> 15U)) * 0xC2B2AE35U;
  if (distance == 0 || low / distance % 2 != 0) return hash;
  return (std::uint64_t{distance} << 32U) + hash;
}

/// The best of the edges that are offered to it.
template <class Index = int>
struct Choice {
  Index i;
  Index j = -1;
  unsigned step = 0;

  FLOW3D_PORTABLE void consider(Index other, float weight) {
    const unsigned offered = step_of(weight);
    if (offered < step) return;
    if (offered == step && rank_of_edge(i, other) < rank_of_edge(i, j)) return;
    step = offered;
    j = other;
  }
};

}  // namespace flow3d::multigrid
