#include "simulation/simulation.hpp"

#include <sys/resource.h>

#include "core/config.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "output/case_log.hpp"
#include "output/outputs.hpp"
#include "runtime/collective.hpp"
#include "simulation/capacity.hpp"
#include "simulation/input.hpp"
#include "simulation/takeover.hpp"

namespace flow3d {
namespace {

SolverPlan choose_and_log_solver(Case& input, const RunOptions& options) {
  SolverPlan plan = choose_solver(input, options.backend, options.reuse);
  log_line("solver     {}", describe(plan.preferred()));
  for (const std::string& warning : plan.candidates.front().replacements) warn("{}", warning);
  for (const std::string& warning : input.warnings) warn("{}", warning);
  return plan;
}

/// If the deck would hold with its blocks in an older GEOS's order, an error says so.
Problem make_problem(Case& input, Mesh mesh, const RunOptions& options) {
  try {
    cut_intervals(mesh, input);
    return {input, std::move(mesh), options.empty_sets};
  } catch (const Error& error) {
    const std::vector<int> older = in_older_block_order(input.mesh);
    if (error.status() != ExitStatus::bad_input || older == input.mesh.block_at) throw;
    input.mesh.block_at = older;
    enable_log(false);
    try {
      const Problem trial(input, make_mesh(options.comm, input.mesh, options.split),
                          options.empty_sets);
    } catch (const Error&) {
      throw Error(error);
    }
    throw bad_input(fmt::format(
        "{}. The deck would hold if its cellBlockNames ran fastest in z, as in GEOS before March "
        "2024; list them with x fastest, and then y",
        error.what()));
  }
}

void log_problem(const Problem& problem) {
  const Case& input = problem.input;
  log_fields(problem.mesh, input, problem.fields);
  log_skew(problem.mesh, input, problem.fields);
  log_conditions(problem.mesh, input, problem.placement);
  warn_of_lasting_dirichlet(problem.mesh, input, problem.placement);
  warn_of_thermal_laws(problem.mesh, input, problem.fields);
}

/// The last one that can be read and fits the deck.
std::optional<Restart> read_latest_restart(const Problem& problem, const RunOptions& options,
                                           const std::string& run) {
  MPI_Comm comm = problem.mesh.comm();
  const std::vector<std::filesystem::path> paths = restarts_in(options.folder, run);
  const int count = global_min(comm, static_cast<int>(paths.size()));
  for (int k = 0; k < count; ++k) {
    try {
      return read_restart(paths[k], problem.mesh, problem.input);
    } catch (const Error& error) {
      if (error.status() != ExitStatus::bad_input) throw;
      if (k < 3) warn("{}", error.what());
    }
  }
  log_line("restart    {} has none to resume from", options.folder.string());
  return std::nullopt;
}

std::optional<Restart> read_wanted_restart(const Problem& problem, const RunOptions& options,
                                           const std::string& run) {
  std::optional<Restart> restart;
  if (options.resume) restart = read_latest_restart(problem, options, run);
  if (!options.restart.empty() && !restart) {
    std::filesystem::path path;
    collectively(problem.mesh.comm(), [&] { path = find_restart(options.restart); });
    restart = read_restart(path, problem.mesh, problem.input);
  }
  if (restart) {
    log_line("restart    {}: {:g} s, after {} steps", restart->path.string(),
             restart->checkpoint.reservoir.time, restart->checkpoint.stepper.steps);
  }
  return restart;
}

void record_peak_memory(MPI_Comm comm, Report& report) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  report.peak_host_bytes = global_max(comm, GlobalIndex{usage.ru_maxrss} * 1024);
  report.peak_device_bytes =
      global_max(comm, static_cast<GlobalIndex>(config::has_gpu ? device::peak_memory() : 0));
}

}  // namespace

void simulate(Case input, const RunOptions& options, Folder& folder, Report& report) {
  MPI_Comm comm = options.comm;
  const Stopwatch stopwatch;
  const double earlier_seconds = report.startup_seconds;

  if (options.steady) make_steady(input);
  describe_machine(comm, backend_for(input, options.backend), report);
  log_opening(report);
  const SolverPlan plan = choose_and_log_solver(input, options);
  report.solver = plan.preferred();
  on_first_rank(comm, [&] { reserve_outputs(folder, input, options, report.name); });

  Mesh mesh = make_mesh(comm, input.mesh, options.split);
  check_gpu_memory(mesh, *report.solver);
  Problem problem = make_problem(input, std::move(mesh), options);
  report.cells = count_simulated_cells(problem.mesh, input);
  log_problem(problem);
  log_memory(problem.mesh, input, *report.solver);
  Run run(problem, plan, folder, report);
  {
    const std::optional<Restart> restart = read_wanted_restart(problem, options, report.name);
    if (restart) {
      run.resume(*restart);
      report.resumed_from = restart->path;
    }
    on_first_rank(comm, [&] {
      take_over(folder, problem, options, restart);
      write_report(folder.path, report);
    });
  }
  if (!options.dump_prefix.empty()) run.dump_next_system(options.dump_prefix);
  report.startup_seconds += stopwatch.seconds();

  input.is_steady ? run.run_to_steady_state() : run.run_to_end();
  const std::vector<std::vector<double>> fields = run.fields();
  if (!options.final_state.empty()) {
    const device::Phase phase("output", report.output_seconds);
    write_final_state(options.final_state, problem.mesh, input, fields);
  }
  if (options.at_end) options.at_end(run.snapshot());

  const Extremes first =
      range_of(problem.mesh, input, [&](int i) { return problem.fields.pressure[i]; });
  std::vector<Extremes> ranges(fields.size());
  for (std::size_t k = 0; k < fields.size(); ++k)
    ranges[k] = range_of(problem.mesh, input, [&](int i) { return fields[k][i]; });
  const Extremes last = ranges.front();
  const auto& [between, by_storage] = run.swing();
  log_density_law(
      input,
      {std::min({first.min, between.min, last.min}), std::max({first.max, between.max, last.max})},
      by_storage);

  record_peak_memory(comm, report);
  report.total_seconds = earlier_seconds + stopwatch.seconds();
  report.status = ExitStatus::done;
  log_closing(report, ranges);
  on_first_rank(comm, [&] { write_report(options.folder, report); });
}

void check_case(Case input, const RunOptions& options, const std::string& run) {
  if (options.steady) make_steady(input);
  const SolverPlan plan = choose_and_log_solver(input, options);
  const Problem problem =
      make_problem(input, make_mesh(options.comm, input.mesh, options.split), options);
  log_sets(problem.mesh, input);
  log_problem(problem);
  check_start(problem.mesh, problem.fields, input, problem.placement);
  log_memory(problem.mesh, input, plan.preferred());
  read_wanted_restart(problem, options, run);
  log_line("checked    the deck is valid; nothing was run");
}

}  // namespace flow3d
