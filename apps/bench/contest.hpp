#pragma once

// The solvers side by side. All functions are collective.

#include "bench/timing.hpp"

namespace flow3d::bench {

/// With its defaults, the same for every problem.
Timing time_flow3d(const Problem& problem, int runs);

/// BoomerAMG as flow3d sets it by default: in CG, or in GMRES if the matrix is not symmetric.
Timing time_hypre(const Problem& problem, int runs);

/// One timed run of each of many settings.
std::vector<Timing> sweep_hypre(const Problem& problem);

/// Times anew those of the sweep that came close to the least total, or to the least solve time.
std::vector<Timing> time_best_of(const std::vector<Timing>& sweep, const Problem& problem,
                                 int runs);

}  // namespace flow3d::bench
