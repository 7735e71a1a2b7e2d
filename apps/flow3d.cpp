#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "arguments.hpp"
#include "runtime/collective.hpp"
#include "runtime/program.hpp"
#include "runtime/runtime.hpp"
#include "simulation/simulation.hpp"

namespace {

using namespace flow3d;

struct Arguments : RunOptions {
  bool check_only = false;
  bool skip_library_check = false;
};

/// Nothing, if the arguments only ask for help or the version.
std::optional<Arguments> parse_arguments(int argc, char** argv, Report& report) {
  Arguments options;
  Index3 split{1, 1, 1};
  std::string solver = "auto";
  bool allow_empty_sets = false;

  CLI::App app("Runs a single-phase GEOS deck.", "flow3d");
  app.add_option("-i,--input", report.deck, "The deck")->required()->type_name("DECK");
  app.add_option("-o,--output", options.folder, "The output folder (default: this one)")
      ->type_name("DIR");
  app.add_option("-n,--name", report.name, "The run's name (default: the deck's)")
      ->type_name("NAME");
  for (int axis = 0; axis < 3; ++axis) {
    app.add_option(fmt::format("-{0},--{0}-partitions", "xyz"[axis]), split[axis],
                   "Ranks along this axis (default: automatic)")
        ->check(CLI::Range(1, 1 << 20).description(""))
        ->type_name("N");
  }
  app.add_option("--solver", solver, "The linear solver (auto: the deck's backend, or the fastest)")
      ->check(CLI::IsMember({"auto", "kokkos", "hypre"}));
  app.add_option("--final-state", options.final_state, "Write each cell's last pressure here")
      ->type_name("FILE.csv");
  app.add_flag("--allow-empty-sets", allow_empty_sets,
               "Only warn of a condition that selects no cell");
  app.add_flag("--check", options.check_only, "Check the deck, and run nothing; needs no GPU");
  app.add_flag("--no-library-check", options.skip_library_check,
               "Start even if a library has no code for this GPU");
  for (const std::string geos_option : {"-r,--restart", "-p,--parameter"}) {
    app.add_option(geos_option)->expected(1, 2)->group("")->each([=](const std::string& /*value*/) {
      throw bad_input("flow3d does not support GEOS's option " + geos_option);
    });
  }
  app.add_flag("!--no-reuse", options.reuse,
               "Set up the preconditioner at every Newton iteration, and start each solve from 0");
  if (!parse(app, argc, argv)) return std::nullopt;

  if (report.name.empty()) report.name = std::filesystem::path(report.deck).stem();
  if (app.count("-x") + app.count("-y") + app.count("-z") > 0) options.split = split;
  if (solver != "auto") options.backend = solver == "hypre" ? Backend::hypre : Backend::kokkos;
  if (allow_empty_sets) options.empty_sets = EmptySets::warn;
  return options;
}

}  // namespace

int main(int argc, char** argv) {
  const Stopwatch stopwatch;
  std::optional<Arguments> options;
  Report report;

  const auto run = [&] {
    options = parse_arguments(argc, argv, report);
    if (!options) return;
    report.ranks = size_of(MPI_COMM_WORLD);
    // The deck comes first, so that its faults are found on a machine without a GPU too.
    Case input;
    collectively(MPI_COMM_WORLD, [&] { input = read_case(report.deck); });
    if (options->check_only) return check_case(std::move(input), *options);
    const Runtime runtime(options->skip_library_check ? LibraryCheck::off : LibraryCheck::on);
    report.startup_seconds = stopwatch.seconds();
    simulate(std::move(input), *options, report);
  };
  const auto report_failure = [&](const Error& error) {
    report.status = error.status();
    report.error = error.what();
    report.total_seconds = stopwatch.seconds();
    if (options && !options->check_only) write_report(options->folder, report);
  };
  return run_program(run, report_failure);
}
