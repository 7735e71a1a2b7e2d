
#include "bench/contest.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "core/config.hpp"
#include "solvers/general_solver.hpp"

namespace flow3d::bench {
namespace {

constexpr int most_iterations = 200;

/// One setting of either back end.
struct Setting {
  Method method;
  AmgOptions amg{};
};

Setting default_for(const Problem& problem) {
  return {problem.properties.may_be_definite() ? Method::cg : Method::gmres};
}

Timing time_settings(const Problem& problem, Backend backend, const Setting& setting, int runs) {
  const Request request{
      {backend, setting.method, Preconditioning::amg}, setting.amg, most_iterations};
  LinearSolver solver(problem.A, make_plan(problem.properties, request));
  TimedSolver timed{
      to_string(backend),
      describe(solver.settings()),
      [&] { solver.setup(); },
      [&](const Vector& x) { return solver.solve(problem.b, x, {tolerance}).iterations; },
      {}};
  if (backend == Backend::hypre) timed.copy_matrix = [&] { solver.refresh(); };
  Timing timing = time_solver(problem, timed, runs);
  timing.levels = solver.levels();
  return timing;
}

/// Each of the settings with each value of one more option.
template <class T>
std::vector<AmgOptions> vary(const std::vector<AmgOptions>& settings,
                             std::optional<T> AmgOptions::*option, const std::vector<T>& values) {
  std::vector<AmgOptions> varied;
  for (const AmgOptions& others : settings) {
    for (const T& value : values) varied.emplace_back(others).*option = value;
  }
  return varied;
}

std::vector<AmgOptions> options_to_sweep() {
  std::vector<AmgOptions> settings(1);
  settings = vary(settings, &AmgOptions::threshold, {0.25, 0.5});
  settings = vary(settings, &AmgOptions::aggressive_levels, {0, 1});
  if (!config::has_gpu) {
    settings = vary(settings, &AmgOptions::coarsening, {"HMIS", "PMIS"});
    settings = vary(settings, &AmgOptions::interpolation_entries, {2, 4});
    return vary(settings, &AmgOptions::smoother, {"l1gs", "jacobi"});
  }
  settings = vary(settings, &AmgOptions::interpolation, {"extendedI", "modifiedExtendedE"});
  settings = vary(settings, &AmgOptions::interpolation_entries, {2, 4});
  // Without a name, the smoother is l1-Jacobi with a weight of 1.6.
  std::vector<AmgOptions> all =
      vary(settings, &AmgOptions::smoother, {"jacobi", "l1jacobi", "chebyshev"});
  all.insert(all.end(), settings.begin(), settings.end());
  return all;
}

/// BoomerAMG is told the block size of a system in every one of them.
std::vector<Setting> settings_to_sweep(const Problem& problem) {
  std::vector<Setting> settings;
  for (const AmgOptions& amg : options_to_sweep()) {
    settings.push_back({default_for(problem).method, amg});
    if (!problem.properties.may_be_definite()) settings.push_back({Method::bicgstab, amg});
  }
  return settings;
}

}  // namespace

Timing time_flow3d(const Problem& problem, int runs) {
  if (problem.name.family != Family::file)
    return time_settings(problem, Backend::kokkos, default_for(problem), runs);

  // Nothing is known of a user's matrix, so looking at it and choosing a method count as setup.
  GeneralSolver solver(problem.A, {}, 1);
  const auto solve = [&](const Vector& x) {
    return solver.solve(problem.b, x, {tolerance}).iterations;
  };
  Timing timing = time_solver(problem, {"kokkos", "", [&] { solver.setup(); }, solve, {}}, runs);
  timing.settings = describe(solver.settings());
  timing.levels = solver.levels();
  return timing;
}

Timing time_hypre(const Problem& problem, int runs) {
  return time_settings(problem, Backend::hypre, default_for(problem), runs);
}

std::vector<Timing> sweep_hypre(const Problem& problem) {
  const std::vector<Setting> settings = settings_to_sweep(problem);
  // Between them, these two load the kernels of nearly every option, and fill hypre's memory pool.
  for (const Setting& setting : {settings.front(), settings.back()})
    time_settings(problem, Backend::hypre, setting, 0);

  std::vector<Timing> sweep;
  sweep.reserve(settings.size());
  for (const Setting& setting : settings)
    sweep.push_back(time_settings(problem, Backend::hypre, setting, 0));
  return sweep;
}

std::vector<Timing> time_best_of(const std::vector<Timing>& sweep, const Problem& problem,
                                 int runs) {
  constexpr std::size_t finalists = 3;
  std::vector<std::size_t> order;
  for (std::size_t k = 0; k < sweep.size(); ++k) {
    if (sweep[k].converged()) order.push_back(k);
  }
  std::set<std::size_t> chosen;
  const auto choose_by = [&](auto seconds) {
    std::sort(order.begin(), order.end(),
              [&](std::size_t a, std::size_t b) { return seconds(sweep[a]) < seconds(sweep[b]); });
    for (std::size_t k = 0; k < std::min(finalists, order.size()); ++k) chosen.insert(order[k]);
  };
  choose_by(std::mem_fn(&Timing::total));
  choose_by(std::mem_fn(&Timing::solve));

  const std::vector<Setting> settings = settings_to_sweep(problem);
  std::vector<Timing> best;
  best.reserve(chosen.size());
  for (const std::size_t k : chosen) {
    best.push_back(time_settings(problem, Backend::hypre, settings[k], runs));
  }
  return best;
}

}  // namespace flow3d::bench
