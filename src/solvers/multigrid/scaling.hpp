#pragma once

// Aggregation interpolates constants, so it needs a matrix whose rows and columns nearly sum to 0.
// Users scale rows by volumes or diagonals, and so hide that. Such a scaling is found and undone.

#include "solvers/multigrid/multigrid.hpp"

namespace flow3d::multigrid {

/// A Multigrid, or one that works on diag(u) A diag(v) if A looks scaled.
std::unique_ptr<Preconditioner> make_multigrid(const Matrix& A, Scaling scaling,
                                               const Options& options);

}  // namespace flow3d::multigrid
