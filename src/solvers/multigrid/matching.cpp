// Handshake matching among one rank's nodes.

#include "solvers/multigrid/matching.hpp"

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
        float largest = at_least(2 * inverse * weights(i).border, least_best_weight);
        float chosen = 0;
        Choice<> choice{i};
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
        Choice<> choice{i};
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
  const Range nodes = range(space, weights.size());
  Array<int> result = arena.take<int>("multigrid::mates", weights.size());
  const Array<int> chosen = arena.take<int>("multigrid::choices", weights.size());
  const Array<MatchState> states = arena.take<MatchState>("multigrid::states", weights.size());
  const auto mates = view(result);
  const auto choices = view(chosen);
  with_rows(edges, [&](const auto& rows) {
    choose_first(nodes, rows, view(weights), threshold, view(states), choices);
    for (int round = 1; round < matching_rounds; ++round)
      choose_again(nodes, rows, view(states), choices);
  });
  device::parallel_for(
      "multigrid::keep_mutual", nodes, KOKKOS_LAMBDA(int i) {
        mates(i) = choices(i) >= 0 && choices(choices(i)) == i ? choices(i) : -1;
      });
  return result;
}

}  // namespace flow3d::multigrid
