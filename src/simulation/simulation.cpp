#include "simulation/simulation.hpp"

#include <sys/resource.h>

#include "core/config.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "output/final_state.hpp"
#include "output/plot_series.hpp"
#include "runtime/collective.hpp"
#include "simulation/capacity.hpp"
#include "simulation/events.hpp"
#include "simulation/run_log.hpp"
#include "simulation/solver_choice.hpp"
#include "simulation/stepper.hpp"

namespace flow3d {
namespace {

Mesh make_mesh(MPI_Comm comm, const CartesianGrid& grid,
               const std::optional<Index3>& wanted_split) {
  const Index3 cells = cell_counts(grid);
  const Index3 split = choose_split(cells, size_of(comm), wanted_split);
  log_line("mesh       {} x {} x {} = {} cells, split {} x {} x {}", cells[0], cells[1], cells[2],
           product(cells), split[0], split[1], split[2]);
  if (product(split) < size_of(comm)) {
    warn("only {} of the {} ranks own cells; no finer split fits this mesh", product(split),
         size_of(comm));
  }
  check_capacity(comm, grid, split);
  return make_cartesian_mesh(comm, grid, split);
}

/// Finds out now, and not after the run, whether its results can be written.
void prepare_output(MPI_Comm comm, const RunOptions& options, const Report& report) {
  on_first_rank(comm, [&] {
    write_report(options.folder, report);
    if (options.final_state.empty()) return;
    make_folder(std::filesystem::absolute(options.final_state).parent_path());
    if (std::filesystem::is_directory(options.final_state)) {
      throw bad_input(options.final_state.string() +
                      " is a folder; give --final-state a file's name");
    }
    const WholeFile trial(options.final_state);
  });
}

void run_events(const Case& input, const Mesh& mesh, const InitialFields& fields,
                Reservoir& reservoir, const std::filesystem::path& folder, Report& report) {
  EventClock clock(input.schedule);
  Stepper stepper(reservoir, input);
  StepHistory history(mesh.comm(), folder / "steps.csv");
  ProgressLog progress;
  std::vector<PlotSeries> plots;
  for (const PlotOutput& plot : input.plots) plots.emplace_back(folder, plot);

  const auto record = [&](const StepRecord& step) {
    report.steps = step.number;
    report.step_cuts += step.cuts;
    report.unconverged_steps += step.converged ? 0 : 1;
    report.time = step.time;
    report.balance = step.balance;
    report.effort = reservoir.effort();
    history.add(step);
    progress.add(step, fraction_done(input.schedule, step.time, clock.cycle()));
  };
  const auto plot = [&](const PeriodicEvent& event, double time, int cycle) {
    if (event.target != Target::plot) return;
    const device::Phase phase("output", report.output_seconds);
    plots[event.plot].write({input, mesh, fields, to_host(reservoir.pressure())}, time, cycle);
  };

  while (clock.running()) {
    const double time = clock.time();
    const int cycle = clock.cycle();
    const double dt = clock.choose_dt(stepper.proposal());
    for (const PeriodicEvent* event : clock.advance(dt)) {
      plot(*event, time, cycle);
      if (event->target != Target::solver) continue;
      const device::Phase phase("step", report.step_seconds);
      stepper.advance(time, dt, record);
    }
  }
  report.time = clock.time();
  for (const PeriodicEvent* event : clock.closing_events())
    plot(*event, clock.time(), clock.cycle());
}

void record_peak_memory(MPI_Comm comm, Report& report) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  report.peak_host_bytes = global_max(comm, GlobalIndex{usage.ru_maxrss} * 1024);
  report.peak_device_bytes =
      global_max(comm, static_cast<GlobalIndex>(config::has_gpu ? device::peak_memory() : 0));
}

}  // namespace

void simulate(Case input, const RunOptions& options, Report& report) {
  MPI_Comm comm = MPI_COMM_WORLD;
  const Stopwatch stopwatch;
  const double earlier_seconds = report.startup_seconds;

  const auto [settings, replacements] = choose_solver(input, options.backend, options.reuse);
  report.ranks = size_of(comm);
  report.solver = settings;
  report.warnings = replacements;
  report.warnings.insert(report.warnings.end(), input.warnings.begin(), input.warnings.end());
  describe_machine(settings.backend, report);
  log_opening(report);
  prepare_output(comm, options, report);

  const Mesh mesh = make_mesh(comm, input.grid, options.split);
  report.cells = mesh.total();
  const InitialFields fields = make_initial_fields(mesh, input, options.empty_sets);
  log_fields(comm, fields);
  Reservoir reservoir(mesh, fields, input, settings, options.empty_sets);
  report.time = input.schedule.start;
  report.balance = reservoir.balance();
  report.startup_seconds += stopwatch.seconds();

  run_events(input, mesh, fields, reservoir, options.folder, report);
  if (!options.final_state.empty()) {
    const device::Phase phase("output", report.output_seconds);
    write_final_state(options.final_state, mesh, to_host(reservoir.pressure()));
  }

  record_peak_memory(comm, report);
  report.total_seconds = earlier_seconds + stopwatch.seconds();
  report.status = ExitStatus::done;
  on_first_rank(comm, [&] { write_report(options.folder, report); });
  log_closing(report, extremes(comm, reservoir.pressure()));
}

void check_case(Case input, const RunOptions& options) {
  MPI_Comm comm = MPI_COMM_WORLD;
  const auto [settings, replacements] = choose_solver(input, options.backend, options.reuse);
  log_line("solver     {}", describe(settings));
  for (const std::string& warning : replacements) warn("{}", warning);
  for (const std::string& warning : input.warnings) warn("{}", warning);

  const Mesh mesh = make_mesh(comm, input.grid, options.split);
  log_fields(comm, make_initial_fields(mesh, input, options.empty_sets));
  for (const Specification& pin : input.pins) select_pinned(mesh, pin, options.empty_sets);
  for (const Specification& source : input.sources) select_source(mesh, source, options.empty_sets);
  log_line("checked    the deck is valid; nothing was run");
}

}  // namespace flow3d
