#include "simulation/simulation.hpp"

#include <sys/resource.h>

#include "core/config.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "output/final_state.hpp"
#include "runtime/collective.hpp"
#include "simulation/capacity.hpp"
#include "simulation/case_log.hpp"
#include "simulation/input.hpp"
#include "simulation/run.hpp"
#include "simulation/solver_choice.hpp"

namespace flow3d {
namespace {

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

SolverSettings choose_and_log_solver(Case& input, const RunOptions& options) {
  const auto [settings, replacements] = choose_solver(input, options.backend, options.reuse);
  log_line("solver     {}", describe(settings));
  for (const std::string& warning : replacements) warn("{}", warning);
  for (const std::string& warning : input.warnings) warn("{}", warning);
  return settings;
}

Checkpoint read_checkpoint(const Scene& scene, const RunOptions& options, std::string& source) {
  collectively(scene.mesh.comm(), [&] { source = find_restart(options.restart); });
  Checkpoint checkpoint = read_restart(source, scene.mesh, scene.input);
  log_line("restart    {}: {:g} s, after {} steps", source, checkpoint.reservoir.time,
           checkpoint.stepper.steps);
  return checkpoint;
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

  report.ranks = size_of(comm);
  describe_machine(backend_for(input, options.backend), report);
  log_opening(report);
  report.solver = choose_and_log_solver(input, options);
  prepare_output(comm, options, report);

  Mesh mesh = make_mesh(comm, input.grid, options.split);
  check_gpu_memory(mesh, *report.solver);
  Scene scene(input, std::move(mesh), options.empty_sets);
  report.cells = count_simulated_cells(scene.mesh, input);
  log_fields(scene.mesh, input, scene.fields);
  if (input.grid.file) log_skew(scene.mesh, input, scene.fields);
  log_conditions(scene.mesh, input, scene.layout);
  warn_of_slips(scene.mesh, input, scene.layout);
  log_memory(scene.mesh, *report.solver);
  Run run(scene, *report.solver, options.folder, report);
  if (!options.restart.empty()) run.resume(read_checkpoint(scene, options, report.resumed_from));
  if (!options.dump_prefix.empty()) run.dump_next_system(options.dump_prefix);
  report.startup_seconds += stopwatch.seconds();

  run.finish();
  const std::vector<double> pressure = to_host(run.pressure());
  if (!options.final_state.empty()) {
    const device::Phase phase("output", report.output_seconds);
    write_final_state(options.final_state, scene.mesh, input, pressure);
  }

  record_peak_memory(comm, report);
  report.total_seconds = earlier_seconds + stopwatch.seconds();
  report.status = ExitStatus::done;
  log_closing(report, range_of(scene.mesh, input, [&](int i) { return pressure[i]; }));
  on_first_rank(comm, [&] { write_report(options.folder, report); });
}

void check_case(Case input, const RunOptions& options) {
  const SolverSettings settings = choose_and_log_solver(input, options);
  const Scene scene(input, make_mesh(MPI_COMM_WORLD, input.grid, options.split),
                    options.empty_sets);
  log_sets(scene.mesh, input);
  log_fields(scene.mesh, input, scene.fields);
  if (input.grid.file) log_skew(scene.mesh, input, scene.fields);
  log_conditions(scene.mesh, input, scene.layout);
  warn_of_slips(scene.mesh, input, scene.layout);
  rehearse_start(scene.mesh, scene.fields, input, scene.layout);
  log_memory(scene.mesh, settings);
  std::string source;
  if (!options.restart.empty()) read_checkpoint(scene, options, source);
  log_line("checked    the deck is valid; nothing was run");
}

}  // namespace flow3d
