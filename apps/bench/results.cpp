
#include "bench/results.hpp"

#include "core/json.hpp"
#include "core/log.hpp"

namespace flow3d::bench {
namespace {

double rate(const Throughput& kernel) { return kernel.bytes / kernel.seconds; }

Json json_of(const Timing& timing) {
  const auto time = [&](double seconds) { return timing.converged() ? Json(seconds) : Json(); };
  Json levels = Json::array();
  for (const LevelSize& level : timing.levels) {
    levels.push_back({{"rows", level.rows},
                      {"couplings", level.couplings},
                      {"visits", level.visits},
                      {"ranks", level.ranks},
                      {"messages", level.messages},
                      {"values_sent", level.values_sent}});
  }
  Json exchanges = Json::array();
  for (const auto& [bytes, messages] : timing.traffic.exchanges) {
    if (exchanges.empty() || exchanges.back()["bytes"] != bytes ||
        exchanges.back()["messages"] != messages)
      exchanges.push_back({{"bytes", bytes}, {"messages", messages}, {"count", 0}});
    exchanges.back()["count"] = exchanges.back()["count"].get<int>() + 1;
  }
  return {{"problem", timing.problem},
          {"solver", timing.solver},
          {"settings", timing.settings},
          {"setup_s", time(timing.setup)},
          {"solve_s", time(timing.solve)},
          {"iterations", timing.iterations},
          {"residual", timing.residual},
          {"runs", timing.runs},
          {"spread", time(timing.spread)},
          {"first_setup_s", time(timing.first_setup)},
          {"levels", levels},
          {"exchanges", exchanges},
          {"reductions", timing.traffic.reductions}};
}

Json json_of(const std::vector<Timing>& timings) {
  Json list = Json::array();
  for (const Timing& timing : timings) list.push_back(json_of(timing));
  return list;
}

void log_timing(const Timing& timing) {
  if (!timing.converged()) {
    log_line("  {:<10} missed the tolerance: {:.1e} after {} iterations; {}", timing.solver,
             timing.residual, timing.iterations, timing.settings);
    return;
  }
  log_line("  {:<10} {:9.2f} {:9.2f} {:9.2f} {:5.1f}% {:5} {:9.1e}  {}", timing.solver,
           1e3 * timing.setup, 1e3 * timing.solve, 1e3 * timing.total(), 100 * timing.spread,
           timing.iterations, timing.residual, timing.settings);
}

}  // namespace

void log_timings(const std::vector<Timing>& timings) {
  log_line("  {:<10} {:>9} {:>9} {:>9} {:>6} {:>5} {:>9}", "solver", "setup ms", "solve ms",
           "total ms", "spread", "iter.", "residual");
  double best_total = HUGE_VAL;
  double best_solve = HUGE_VAL;
  for (const Timing& timing : timings) {
    log_timing(timing);
    if (timing.solver != "hypre" || !timing.converged()) continue;
    best_total = std::min(best_total, timing.total());
    best_solve = std::min(best_solve, timing.solve);
  }

  const Timing& own = timings.front();
  if (!own.converged()) return;
  if (best_total < HUGE_VAL) {
    log_line("  the best BoomerAMG above takes {:.2f} times as long, and {:.2f} to solve alone",
             best_total / own.total(), best_solve / own.solve);
  }
  for (const Timing& timing : timings) {
    if (timing.solver != "hypre-pfmg" || !timing.converged()) continue;
    log_line("  PFMG, which is told the grid, takes {:.2f} times as long",
             timing.total() / own.total());
  }
  std::string levels;
  for (const LevelSize& level : own.levels) {
    levels += fmt::format(
        " {} ({:.1f}) x{}", level.rows,
        static_cast<double>(level.couplings) / std::max(static_cast<double>(level.rows), 1.0),
        level.visits);
  }
  if (!levels.empty()) log_line("  flow3d's levels, as rows (couplings each) x visits:{}", levels);
}

void log_kernels(const std::vector<Throughput>& kernels, const Throughput& copy) {
  for (const Throughput& kernel : kernels) {
    log_line("  {:<24} {:9.3f} ms {:8.1f} GB/s {:4.0f}% of a copy", kernel.kernel,
             1e3 * kernel.seconds, 1e-9 * rate(kernel), 100 * rate(kernel) / rate(copy));
  }
}

void write_json(const std::filesystem::path& path, const Results& results) {
  Json kernels = Json::array();
  for (const Throughput& kernel : results.kernels) {
    kernels.push_back({{"problem", kernel.problem},
                       {"kernel", kernel.kernel},
                       {"time_s", kernel.seconds},
                       {"bytes", kernel.bytes},
                       {"share_of_copy", rate(kernel) / rate(results.copy)}});
  }
  Json versions = Json::object();
  for (const auto& [name, version] : results.machine.versions) versions[name] = version;

  const Json json = {
      {"machine",
       {{"ranks", results.machine.devices.size()},
        {"devices", results.machine.devices},
        {"versions", versions},
        {"copy_bytes_per_s", results.kernels.empty() ? Json() : Json(rate(results.copy))}}},
      {"results", json_of(results.solvers)},
      {"kernels", kernels},
      {"sweep", json_of(results.sweep)},
      {"warnings", warnings_so_far()}};
  save_json(path, json);
}

}  // namespace flow3d::bench
