#pragma once

// From CSR to the finest network.

#include "solvers/multigrid/network.hpp"
#include "sparse/matrix.hpp"

namespace flow3d::multigrid {

enum class Format { fastest, graph };

/// The pattern of A, as a stencil if it has constant offsets. Its values are yet to be taken.
Network make_network(const Matrix& A, Format format, Arena& arena);

/// A power of 2 that brings a typical diagonal entry to about 1. Collective.
double choose_scale(const Matrix& A, Arena& arena);

/// Fills the network from scale * A. Returns why multigrid does not suit A, if so. Collective.
std::string take_values(const Matrix& A, double scale, Network& network, Arena& arena);

}  // namespace flow3d::multigrid
