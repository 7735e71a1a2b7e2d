#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "arguments.hpp"
#include "bench/bench.hpp"
#include "runtime/program.hpp"
#include "runtime/runtime.hpp"

namespace {

using namespace flow3d;

/// Nothing, if the arguments only ask for help or the version.
std::optional<bench::Options> parse_arguments(int argc, char** argv) {
  bench::Options options;
  std::vector<std::string> problems;
  std::string hypre = config::has_hypre ? "sweep" : "off";

  CLI::App app("Times flow3d's pressure solver beside hypre's.", "flow3d-bench");
  app.add_option(
         "PROBLEM", problems,
         "A matrix's file, such as NAME_A.mtx; or poisson-N, channels-N, tets-N, spe10 or spe10-N, "
         "which -rcm at the end renumbers")
      ->required()
      ->type_name("");
  app.add_option("--spe10", options.spe10_folder, "The folder with SPE10's data")->type_name("DIR");
  app.add_option("--json", options.json, "Write the results here too")->type_name("FILE");
  app.add_option("--dump-system", options.dump_prefix,
                 "Write each system to PREFIX_PROBLEM_A.mtx and PREFIX_PROBLEM_b.mtx")
      ->type_name("PREFIX");
  app.add_option("--hypre", hypre, "Its best of many settings, flow3d's default for it, or none")
      ->check(config::has_hypre ? CLI::IsMember({"sweep", "default", "off"})
                                : CLI::IsMember({"off"}));
  app.add_option("--runs", options.runs, "Timed runs of each solver (default: 5)")
      ->check(CLI::Range(1, 1000).description(""))
      ->type_name("N");
  app.add_flag_callback(
      "--no-kernels", [&] { options.kernels = false; }, "Leave out SpMV and assembly");
  add_memory_flag(app, options.checks);
  if (!parse(app, argc, argv)) return std::nullopt;

  for (const std::string& name : problems) options.problems.push_back(bench::parse_problem(name));
  if (hypre != "sweep")
    options.hypre = hypre == "off" ? bench::Peers::none : bench::Peers::defaults;
  return options;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): run_program catches what the lambda throws
int main(int argc, char** argv) {
  const auto run = [&] {
    const std::optional<bench::Options> options = parse_arguments(argc, argv);
    if (!options) return;
    const Runtime runtime(options->checks);
    bench::run(*options);
  };
  return run_program(run, [](const Error& /*error*/) {});
}
