#pragma once

// Interpolation from aggregates that may lie on any rank, and the Galerkin product with it. All is
// on the host, and collective.

#include "solvers/multigrid/host_graph.hpp"

namespace flow3d::multigrid {

/// The nodes of a coarse level, and the one that each of this rank's fine nodes belongs to.
struct Aggregation {
  Distribution coarse;
  Numbers of;
};

/// P, with a row for each fine node and ghost.
struct Interpolation : HostMatrix {
  std::vector<double> ground;  ///< What each row lacks of a sum of 1.
  HostCsr transpose;           ///< Of the rows that this rank owns.
};

/// P_0, which is 1 on each aggregate.
Interpolation constant_interpolation(const Graph& A, const Aggregation& aggregation);

/// (I - 2/3 diag(F)^-1 F) P_0 without its small entries, where F has the strong edges of A and its
/// positive row sums.
Interpolation smoothed_interpolation(const Graph& A, const Aggregation& aggregation);

/// A P, with the columns of P.
HostCsr product(const Graph& A, const Interpolation& P);

/// P^T A P
Graph galerkin_product(const Graph& A, const Interpolation& P, const HostCsr& AP);

inline Graph galerkin_product(const Graph& A, const Interpolation& P) {
  return galerkin_product(A, P, product(A, P));
}

}  // namespace flow3d::multigrid
