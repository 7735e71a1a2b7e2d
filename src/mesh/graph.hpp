#pragma once

#include <vector>

#include "mesh/connections.hpp"

namespace flow3d {

/// Vertex i is joined to those from columns[offsets[i]] up to columns[offsets[i + 1]].
struct Graph {
  std::vector<int> offsets, columns;

  int size() const { return static_cast<int>(offsets.size()) - 1; }
  int degree(int i) const { return offsets[i + 1] - offsets[i]; }
};

Graph graph_of(const Connections& connections);

struct Ordering {
  std::vector<int> vertices;
  int components = 0;  ///< The graph's connected parts.
};

/// Breadth first from a vertex of the least degree, the lesser degrees first; and then reversed.
Ordering reverse_cuthill_mckee(const Graph& graph);

/// Reverse Cuthill-McKee, or the graph's own order if that keeps neighbours closer on average. A
/// layered grid's own order does, and may also have the constant offsets that multigrid is fastest
/// on.
Ordering order_for_locality(const Graph& graph);

/// The inverse permutation: the position of each vertex in `order`.
std::vector<int> places_in(const std::vector<int>& order);

/// The part of each vertex, by METIS's k-way method. Only in a build that has VTK.
std::vector<int> partition_graph(const Graph& graph, int parts);

}  // namespace flow3d
