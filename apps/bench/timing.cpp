
#include "bench/timing.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/collective.hpp"

namespace flow3d::bench {
namespace {

double true_residual(const Problem& problem, const ConstVector& x) {
  const Vector r("bench::residual", x.size());
  copy(space, problem.b, r);
  multiply_by_library(-1, problem.A, x, 1, r);
  const double residual =
      norm(space, problem.A.comm(), r) / norm(space, problem.A.comm(), problem.b);
  return std::isnan(residual) ? HUGE_VAL : residual;
}

}  // namespace

double seconds_for(const std::function<void()>& work) {
  device::fence();
  MPI_Barrier(MPI_COMM_WORLD);
  const Stopwatch stopwatch;
  work();
  device::fence();
  return global_max(MPI_COMM_WORLD, stopwatch.seconds());
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Timing time_solver(const Problem& problem, const TimedSolver& solver, int runs) {
  Timing timing;
  timing.problem = problem.name.text;
  timing.solver = solver.solver;
  timing.settings = solver.settings;
  timing.runs = std::max(runs, 1);

  const Vector x("bench::x", problem.b.size());
  std::vector<double> setups;
  std::vector<double> solves;
  std::vector<double> totals;
  for (int run = 0; run <= runs; ++run) {
    fill(space, x, NAN);
    double setup = seconds_for(solver.setup);
    const auto solve_once = [&] { timing.iterations = solver.solve(x); };
    const double solve = seconds_for([&] {
      if (run > 0 || runs == 0) return solve_once();
      timing.traffic = count_traffic(solve_once);
    });
    if (solver.copy_matrix) setup -= seconds_for(solver.copy_matrix);
    timing.residual = std::max(timing.residual, true_residual(problem, x));
    if (!timing.converged()) return timing;
    if (run == 0) {
      timing.first_setup = setup;
      if (runs > 0) continue;
    }
    setups.push_back(setup);
    solves.push_back(solve);
    totals.push_back(setup + solve);
  }

  timing.setup = median(setups);
  timing.solve = median(solves);
  const auto [least, most] = std::minmax_element(totals.begin(), totals.end());
  timing.spread = (*most - *least) / median(totals);
  return timing;
}

}  // namespace flow3d::bench
