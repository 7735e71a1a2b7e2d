// Handshake matching. An edge weighs t_ij (1 / d_i + 1 / d_j), the inverse of Notay's bound on what
// a pair adds to the two-grid condition number. In each round every free node chooses its best free
// neighbour, and those that chose each other are a pair.

#include "solvers/multigrid/pairs.hpp"

#include <cstring>
#include <limits>

#include "solvers/multigrid/rows.hpp"

namespace flow3d::multigrid {
namespace kernels {

constexpr float taken = std::numeric_limits<float>::infinity();

struct alignas(8) Suitor {
  float inverse;  ///< 1 / d
  float least;    ///< The weight that it asks for, or `taken`.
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

template <class Rows>
void choose_first(const Rows& rows, int nodes, const Bulk* bulk, float threshold, Suitor* suitors,
                  int* choices) {
  for_each(
      "multigrid::choose_first", nodes, KOKKOS_LAMBDA(int i) {
        if (bulk[i].diagonal == 0) {
          suitors[i] = {0, taken};
          choices[i] = -1;
          return;
        }
        const float inverse = 1 / bulk[i].diagonal;
        float largest = 2 * inverse * bulk[i].border;
        float chosen = 0;
        Choice choice{i};
        for_each_edge(
            rows, i, [&](int j) { return bulk[j].diagonal; },
            [&](Edge edge, float d) {
              if (edge.t <= 0 || d == 0) return;
              const float weight = edge.t * (inverse + 1 / d);
              largest = at_least(largest, weight);
              choice.consider(edge.to, weight);
              if (choice.j == edge.to) chosen = weight;
            });
        suitors[i] = {inverse, threshold * largest};
        choices[i] = chosen >= threshold * largest ? choice.j : -1;
      });
}

/// A node that has nobody left to choose is done.
template <class Rows>
void choose_again(const Rows& rows, int nodes, const Suitor* suitors, int* choices) {
  for_each(
      "multigrid::choose_again", nodes, KOKKOS_LAMBDA(int i) {
        const Suitor own = suitors[i];
        if (own.least == taken) return;
        Choice choice{i};
        for_each_edge(
            rows, i, [&](int j) { return suitors[j]; },
            [&](Edge edge, Suitor other) {
              const float weight = edge.t * (own.inverse + other.inverse);
              if (edge.t > 0 && weight >= own.least && weight >= other.least) {
                choice.consider(edge.to, weight);
              }
            });
        choices[i] = choice.j;
      });
}

void shake_hands(int nodes, const int* choices, Suitor* suitors) {
  for_each(
      "multigrid::shake_hands", nodes, KOKKOS_LAMBDA(int i) {
        if (choices[i] < 0 || choices[choices[i]] == i) suitors[i].least = taken;
      });
}

void keep_mutual(int nodes, const int* choices, int* mates) {
  for_each(
      "multigrid::keep_mutual", nodes, KOKKOS_LAMBDA(int i) {
        mates[i] = choices[i] >= 0 && choices[choices[i]] == i ? choices[i] : -1;
      });
}

}  // namespace kernels

Array<int> find_mates(const Edges& edges, const Array<const Bulk>& bulk, float threshold,
                      Arena& arena) {
  constexpr int rounds = 4;
  const int nodes = static_cast<int>(bulk.size());
  Array<int> mates = arena.take<int>(nodes);
  const Array<int> choices = arena.take<int>(nodes);
  const Array<kernels::Suitor> suitors = arena.take<kernels::Suitor>(nodes);
  with_rows(edges, [&](const auto& rows) {
    kernels::choose_first(rows, nodes, bulk.data(), threshold, suitors.data(), choices.data());
    for (int round = 1; round < rounds; ++round) {
      kernels::shake_hands(nodes, choices.data(), suitors.data());
      kernels::choose_again(rows, nodes, suitors.data(), choices.data());
    }
  });
  kernels::keep_mutual(nodes, choices.data(), mates.data());
  return mates;
}

}  // namespace flow3d::multigrid
