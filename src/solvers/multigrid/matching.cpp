// Handshake matching. An edge weighs t_ij (1 / d_i + 1 / d_j), the inverse of Notay's bound on what
// a pair adds to the two-grid condition number. In each round every free node chooses its best free
// neighbour, and those that chose each other are a pair.

#include <cstring>
#include <limits>

#include "solvers/multigrid/coarsening.hpp"
#include "solvers/multigrid/views.hpp"

namespace flow3d::multigrid {
namespace kernels {

constexpr float taken = std::numeric_limits<float>::infinity();

struct alignas(8) MatchState {
  float inverse;  ///< 1 / d
  float least;    ///< The least weight of an edge that it accepts, or `taken`.
};

/// Weights are compared in coarse steps, so that a smooth trend does not make every node choose
/// the one above it. The odd factor keeps round weights off the edges of the steps.
KOKKOS_INLINE_FUNCTION unsigned step_of(float weight) {
  const float shifted = 1.093F * weight;
  unsigned bits = 0;
  std::memcpy(&bits, &shifted, sizeof(bits));
  return 1 + (bits >> 22U);  // The exponent, and one more bit.
}

/// Ranks edges of equal weight alike from both ends. Every second edge along a constant offset
/// comes first, and then the farthest, which cuts a uniform grid into cubes, even if its sides are
/// odd. A hash decides the rest.
KOKKOS_INLINE_FUNCTION std::uint64_t rank_of_edge(unsigned i, unsigned j) {
  const unsigned low = i < j ? i : j;
  const unsigned distance = i + j - 2 * low;
  unsigned hash = (low * 0x9E3779B1U + distance) * 0x85EBCA6BU;
  hash = (hash ^ (hash >> 15U)) * 0xC2B2AE35U;
  if (low / distance % 2 != 0) return hash;
  return (std::uint64_t{distance} << 32U) + hash;
}

/// The best of the edges that are offered to it.
struct Choice {
  int i;
  int j = -1;
  unsigned step = 0;

  KOKKOS_FUNCTION void consider(int other, float weight) {
    const unsigned offered = step_of(weight);
    if (offered < step) return;
    if (offered == step && rank_of_edge(i, other) < rank_of_edge(i, j)) return;
    step = offered;
    j = other;
  }
};

/// Each node finds the least weight that it accepts, and chooses its best neighbour.
template <class Rows>
void choose_first(const Range& nodes, const Rows& rows, const View<const NodeWeight>& weights,
                  float threshold, const View<MatchState>& states, const View<int>& choices) {
  device::parallel_for(
      "multigrid::choose_first", nodes, KOKKOS_LAMBDA(int i) {
        if (weights(i).diagonal == 0) {
          states(i) = {0, taken};
          choices(i) = -1;
          return;
        }
        const float inverse = 1 / weights(i).diagonal;
        float largest = 2 * inverse * weights(i).border;
        float chosen = 0;
        Choice choice{i};
        for_each_edge(
            rows, i, [&](int j) { return weights(j).diagonal; },
            [&](Edge edge, float d) {
              if (edge.t <= 0 || d == 0) return;
              const float weight = edge.t * (inverse + 1 / d);
              largest = at_least(largest, weight);
              choice.consider(edge.to, weight);
              if (choice.j == edge.to) chosen = weight;
            });
        states(i) = {inverse, threshold * largest};
        choices(i) = chosen >= threshold * largest ? choice.j : -1;
      });
}

/// Those that chose each other, or had nobody to choose, are done. The others choose again.
template <class Rows>
void choose_again(const Range& nodes, const Rows& rows, const View<MatchState>& states,
                  const View<int>& choices) {
  device::parallel_for(
      "multigrid::shake_hands", nodes, KOKKOS_LAMBDA(int i) {
        if (choices(i) < 0 || choices(choices(i)) == i) states(i).least = taken;
      });
  device::parallel_for(
      "multigrid::choose_again", nodes, KOKKOS_LAMBDA(int i) {
        const MatchState own = states(i);
        if (own.least == taken) return;
        Choice choice{i};
        for_each_edge(
            rows, i, [&](int j) { return states(j); },
            [&](Edge edge, MatchState other) {
              const float weight = edge.t * (own.inverse + other.inverse);
              if (edge.t > 0 && weight >= own.least && weight >= other.least) {
                choice.consider(edge.to, weight);
              }
            });
        choices(i) = choice.j;
      });
}

}  // namespace kernels

Array<int> find_mates(const Space& space, const Edges& edges,
                      const Array<const NodeWeight>& weights, float threshold, Arena& arena) {
  using namespace kernels;
  constexpr int rounds = 4;
  const Range nodes = range(space, weights.size());
  Array<int> result = arena.take<int>("multigrid::mates", weights.size());
  const Array<int> chosen = arena.take<int>("multigrid::choices", weights.size());
  const Array<MatchState> states = arena.take<MatchState>("multigrid::states", weights.size());
  const auto mates = view(result);
  const auto choices = view(chosen);
  with_rows(edges, [&](const auto& rows) {
    choose_first(nodes, rows, view(weights), threshold, view(states), choices);
    for (int round = 1; round < rounds; ++round) choose_again(nodes, rows, view(states), choices);
  });
  device::parallel_for(
      "multigrid::keep_mutual", nodes, KOKKOS_LAMBDA(int i) {
        mates(i) = choices(i) >= 0 && choices(choices(i)) == i ? choices(i) : -1;
      });
  return result;
}

}  // namespace flow3d::multigrid
