#pragma once

// Parts of hypre that flow3d only compares itself with. All functions are collective.

#include "bench/timing.hpp"

namespace flow3d::bench {

/// CG with PFMG, the fastest of a few settings. It is told the grid and the stencil, and so takes
/// only Poisson in its natural order.
Timing time_pfmg(const Problem& poisson, int runs);

/// A function that multiplies hypre's copy of A by a vector.
std::function<void()> hypre_product(const Matrix& A);

}  // namespace flow3d::bench
