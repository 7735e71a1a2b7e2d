#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "arguments.hpp"
#include "deck/element.hpp"
#include "runtime/collective.hpp"
#include "runtime/program.hpp"
#include "runtime/runtime.hpp"
#include "simulation/input.hpp"
#include "simulation/takeover.hpp"

namespace {

using namespace flow3d;

struct CommandLine : RunOptions {
  std::vector<std::filesystem::path> decks;
  Parameters parameters;
  bool check_only = false;
  Checks checks;
};

/// GEOS's options that change no answer, so that its job scripts work unchanged.
std::vector<CLI::Option*> add_idle_options(CLI::App& app) {
  std::vector<CLI::Option*> idle;
  for (const char* name : {"-s,--schema", "-t,--timers", "-m,--memory-usage", "--pause-for"}) {
    idle.push_back(app.add_option(name)->expected(1)->group(""));
  }
  for (const char* name : {"-b,--use-nonblocking", "--suppress-pinned", "--trace-data-migration"}) {
    idle.push_back(app.add_flag(name)->group(""));
  }
  return idle;
}

/// Nothing, if the arguments only ask for help or the version.
std::optional<CommandLine> parse_arguments(int argc, char** argv, Report& report) {
  CommandLine options;
  Index3 split{1, 1, 1};
  std::string solver = "auto";
  bool allow_empty_sets = false;

  CLI::App app("Runs a single-phase GEOS deck.", "flow3d");
  app.set_help_flag("-h,-?,--help", "Print this help");
  app.add_option("-i,--input", options.decks,
                 "The deck, or - for standard input; several are included in turn")
      ->required()
      ->allow_extra_args(false)
      ->type_name("DECK");
  std::vector<std::pair<std::string, std::string>> parameters;
  app.add_option("-p,--parameter", parameters, "Give one of the deck's parameters another value")
      ->allow_extra_args(false)
      ->type_name("NAME VALUE");
  app.add_option("-r,--restart", options.restart,
                 "Resume from this file, or from the last that matches it as a regular expression")
      ->type_name("FILE");
  app.add_flag("--resume", options.resume,
               "Resume from the output folder's last restart if there is one, and otherwise start");
  app.add_flag("--steady", options.steady,
               "Solve for the steady state of the conditions at the end time")
      ->excludes("--restart")
      ->excludes("--resume");
  app.add_flag_callback(
      "--overwrite", [&] { options.earlier = Earlier::erase; },
      "Delete an earlier run's files in the output folder, instead of moving them aside");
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
  app.add_option("--final-state", options.final_state,
                 "Write each cell's last pressure and temperature here")
      ->type_name("FILE.csv");
  app.add_option("--dump-system", options.dump_prefix,
                 "Write the first linear system to PREFIX_A.mtx and PREFIX_b.mtx")
      ->type_name("PREFIX");
  app.add_flag("--allow-empty-sets", allow_empty_sets,
               "Only warn of a condition that selects nothing");
  app.add_flag("--check", options.check_only, "Check the deck, and run nothing; needs no GPU");
  app.add_flag_callback(
      "--no-library-check", [&] { options.checks.libraries = false; },
      "Start even if a library has no code for this GPU");
  add_memory_flag(app, options.checks);
  app.add_flag_callback(
      "--no-reuse", [&] { options.reuse = false; },
      "Set up the preconditioner at every Newton iteration, and start each solve from 0");
  const std::vector<CLI::Option*> idle = add_idle_options(app);
  if (!parse(app, argc, argv)) return std::nullopt;

  for (const CLI::Option* option : idle) {
    if (option->count() > 0)
      warn("GEOS's option {} has no effect in flow3d", option->get_single_name());
  }
  for (const auto& [name, value] : parameters) options.parameters[name] = value;
  if (report.name.find('/') != std::string::npos)
    throw bad_input(fmt::format("-n {}: a name has no '/'; give the folder with -o", report.name));
  report.deck = options.decks.front();
  if (report.name.empty())
    report.name = deck::is_stream(report.deck) ? "deck" : std::filesystem::path(report.deck).stem();
  if (app.count("-x") + app.count("-y") + app.count("-z") > 0) options.split = split;
  if (solver != "auto") options.backend = solver == "hypre" ? Backend::hypre : Backend::kokkos;
  if (allow_empty_sets) options.empty_sets = EmptySets::warn;
  return options;
}

}  // namespace

int main(int argc, char** argv) {
  const Stopwatch stopwatch;
  std::optional<CommandLine> options;
  Folder folder;
  Report report;

  const auto run = [&] {
    options = parse_arguments(argc, argv, report);
    if (!options) return;
    folder.path = options->folder;
    report.ranks = size_of(MPI_COMM_WORLD);
    // The deck comes first, so that its faults are found on a machine without a GPU too.
    Case input = read_input(MPI_COMM_WORLD, options->decks, options->parameters);
    if (options->check_only) return check_case(std::move(input), *options, report.name);
    const Runtime runtime(options->checks);
    report.startup_seconds = stopwatch.seconds();
    simulate(std::move(input), *options, folder, report);
  };
  const auto on_failure = [&](const Error& error) {
    report.status = error.status();
    report.error = error.what();
    report.total_seconds = stopwatch.seconds();
    if (options && !options->check_only) report_failure(folder, report);
  };
  return run_program(run, on_failure);
}
