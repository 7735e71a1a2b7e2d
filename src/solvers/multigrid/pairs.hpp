#pragma once

// One pass of matching.

#include "solvers/multigrid/network.hpp"

namespace flow3d::multigrid {

/// What matching knows of a node, summed over the level's own nodes that it stands for.
struct alignas(8) Bulk {
  float diagonal;  ///< 0 for a node that is left to the smoother.
  float border;    ///< The part of it that leads where no pair can form.
};

/// Each node's mate, or -1. A node that finds none stays alone: joining it to a neighbour's pair
/// would triple the iterations on SPE10.
Array<int> find_mates(const Edges& edges, const Array<const Bulk>& bulk, float threshold,
                      Arena& arena);

}  // namespace flow3d::multigrid
