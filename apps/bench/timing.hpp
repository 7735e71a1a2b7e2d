#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/problems.hpp"
#include "bench/traffic.hpp"
#include "solvers/preconditioner.hpp"

namespace flow3d::bench {

inline constexpr double tolerance = 1e-8;

/// Until the last rank's device is done. Collective.
double seconds_for(const std::function<void()>& work);

double median(std::vector<double> values);

/// Something that solves a problem from x = 0.
struct TimedSolver {
  std::string solver;
  std::string settings;
  std::function<void()> setup;
  std::function<int(const Vector& x)> solve;

  /// The part of `setup`, if any, that copies the matrix into hypre's format, and is not charged.
  std::function<void()> copy_matrix;
};

/// Times are medians, in seconds.
struct Timing {
  std::string problem;
  std::string solver;
  std::string settings;
  int runs = 0;
  double setup = 0, solve = 0;
  double spread = 0;  ///< Of setup + solve: the range over the median.
  double first_setup = 0;
  int iterations = 0;
  double residual = 0;  ///< The largest of all runs, recomputed with Kokkos Kernels' SpMV.
  std::vector<LevelSize> levels;
  Traffic traffic;  ///< Of one solve, if there was a run to warm up.

  /// If not, its times do not count.
  bool converged() const { return residual <= tolerance; }
  double total() const { return setup + solve; }
};

/// One run to warm up, and then so many. With 0, that one run counts. Collective.
Timing time_solver(const Problem& problem, const TimedSolver& solver, int runs);

}  // namespace flow3d::bench
