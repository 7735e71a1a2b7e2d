#pragma once

// A matrix as multigrid holds it: a network of conductances t_ij = -a_ij, and of leaks to the
// outside, s_i = sum_j a_ij. The product is the net flow out of each node:
//
//     (A x)_i = s_i x_i + sum_j t_ij (x_i - x_j)
//
// Single precision is enough for this form. It changes each conductance by a part in 10^7, where a
// rounded diagonal would lose a small leak altogether. Nothing requires t_ij = t_ji.

#include <string>
#include <variant>

#include "core/config.hpp"
#include "solvers/multigrid/border.hpp"

namespace flow3d::multigrid {

struct alignas(8) Edge {
  int to;
  float t;
};

/// On a GPU, neighbouring threads then read neighbouring edges. On a CPU, this is CSR.
inline constexpr int slice_height = config::has_gpu ? 32 : 1;

/// A CPU takes edges in fours, since it foresees the end of a row no better than that of a group.
/// Each row is followed by enough edges that do not exist.
inline constexpr int row_step = config::has_gpu ? 1 : 4;

/// Edges in sliced ELLPACK: edge k of row i is at (starts[i / height] + k) height + i % height.
struct Graph {
  Array<int> starts;
  Array<int> lengths;
  Array<Edge> edges;
};

/// Edges that lead from each node i to i + offset, for a few offsets, and so need no indices.
struct Stencil {
  static constexpr int arms = 6;

  Fixed<int, arms> offsets{};  ///< -a, -b, -c, a, b, c with a <= b <= c; 0 if unused.
  Array<float> t;              ///< Arm after arm.
  bool symmetric = false;      ///< Then each face is read once, from the positive arm.
};

using Edges = std::variant<Graph, Stencil>;

struct Network {
  int nodes = 0;
  Edges edges;    ///< Between this rank's ordinary nodes.
  Border border;  ///< All others.
  Array<float> leak;
  bool has_hubs = false;

  const Distribution& distribution() const { return border.halo->distribution(); }
};

/// Room for rows of these lengths, whose edges are yet to be written.
Graph make_graph(const Array<const int>& room, Arena& arena);

/// A copy without the room that went unused.
Graph compact(const Graph& graph, Arena& arena);

}  // namespace flow3d::multigrid
