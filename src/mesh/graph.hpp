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

/// That, or the graph's own order if it has neighbours closer together on average. A layered grid's
/// own order does, and may also have the constant offsets that the multigrid is fastest on.
Ordering order_for_locality(const Graph& graph);

/// The place of each vertex in an order.
std::vector<int> places_in(const std::vector<int>& order);

/// The part of each vertex, by METIS's k-way method. Only in a build that has VTK.
std::vector<int> partition_graph(const Graph& graph, int parts);

}  // namespace flow3d
