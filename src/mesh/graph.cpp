#include "mesh/graph.hpp"

#include <algorithm>
#include <numeric>

#include "core/host_loops.hpp"

namespace flow3d {
namespace {

/// The sum of |place_i - place_j| over all edges.
template <class PlaceOf>
double spread(const Graph& graph, const PlaceOf& place_of) {
  double sum = 0;
  for (int i = 0; i < graph.size(); ++i) {
    for (int k = graph.offsets[i]; k < graph.offsets[i + 1]; ++k)
      sum += std::abs(place_of(i) - place_of(graph.columns[k]));
  }
  return sum;
}

}  // namespace

Graph graph_of(const Connections& connections) {
  Graph graph{{0}, {}};
  graph.columns.reserve(connections.across.values.size() + connections.listed.size());
  for (int i = 0; i < connections.cells(); ++i) {
    connections.for_each_neighbour(i, [&](int j) { graph.columns.push_back(j); });
    graph.offsets.push_back(static_cast<int>(graph.columns.size()));
  }
  return graph;
}

Ordering reverse_cuthill_mckee(const Graph& graph) {
  const auto lesser = [&](int i, int j) {
    return std::pair(graph.degree(i), i) < std::pair(graph.degree(j), j);
  };
  std::vector<int> starts(graph.size());
  std::iota(starts.begin(), starts.end(), 0);
  std::sort(starts.begin(), starts.end(), lesser);

  Ordering ordering;
  std::vector<int>& order = ordering.vertices;
  order.reserve(graph.size());
  std::vector<bool> reached(graph.size());
  const auto reach = [&](int i) {
    if (!reached[i]) order.push_back(i);
    reached[i] = true;
  };
  for (const int start : starts) {
    if (reached[start]) continue;
    ++ordering.components;
    reach(start);
    for (std::size_t head = order.size() - 1; head < order.size(); ++head) {
      const auto known = static_cast<std::ptrdiff_t>(order.size());
      const int i = order[head];
      for (int k = graph.offsets[i]; k < graph.offsets[i + 1]; ++k) reach(graph.columns[k]);
      std::sort(order.begin() + known, order.end(), lesser);
    }
  }
  std::reverse(order.begin(), order.end());
  return ordering;
}

Ordering order_for_locality(const Graph& graph) {
  Ordering ordering = reverse_cuthill_mckee(graph);
  const std::vector<int> place = places_in(ordering.vertices);
  if (spread(graph, [](int i) { return i; }) <= spread(graph, [&](int i) { return place[i]; }))
    std::iota(ordering.vertices.begin(), ordering.vertices.end(), 0);
  return ordering;
}

std::vector<int> places_in(const std::vector<int>& order) {
  std::vector<int> place = large_vector<int>(order.size());
  for_each_on_host(order.size(), [&](std::size_t k) { place[order[k]] = static_cast<int>(k); });
  return place;
}

}  // namespace flow3d
