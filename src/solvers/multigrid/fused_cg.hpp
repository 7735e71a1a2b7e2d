#pragma once

#include "solvers/iteration.hpp"
#include "solvers/multigrid/multigrid.hpp"

namespace flow3d::multigrid {

/// Flexible CG from x = 0, preconditioned by one cycle. It tolerates a matrix that is slightly
/// unsymmetric, and counts it as a breakdown if it makes no more progress. Collective.
Attempt fused_cg(Multigrid& M, const ConstVector& b, const Vector& x, Stop stop);

}  // namespace flow3d::multigrid
