#pragma once

// A level that is too small to be worth its messages is copied whole to every rank, and each rank
// carries on from there alone. All functions are collective.

#include "solvers/multigrid/level.hpp"
#include "sparse/matrix.hpp"

namespace flow3d::multigrid {

/// All ranks' rows, as a matrix of this rank alone. A must be a graph.
Matrix replicate(const Network& A, Arena& arena);

/// Gives the replica the right-hand side of the level that it copies.
void gather_right_side(const Level& level, const Level& replica, std::vector<float>& buffer);

}  // namespace flow3d::multigrid
