#include <CLI/CLI.hpp>

#include "arguments.hpp"
#include "runtime/collective.hpp"
#include "runtime/program.hpp"
#include "solve/solve.hpp"

namespace {

using namespace flow3d;

/// Nothing, if the arguments only ask for help or the version.
std::optional<tool::Options> parse_arguments(int argc, char** argv) {
  tool::Options options;
  Request& request = options.request;
  std::string backend;
  std::string method;
  std::string preconditioner;

  CLI::App app("Solves A x = b, from files of Matrix Market, AMGX, hypre or PETSc.",
               "flow3d-solve");
  app.add_option("A.mtx", options.matrix, "The matrix")->required()->type_name("");
  app.add_option("-b,--rhs", options.right_side,
                 "The right-hand side (default: the matrix file's, or all ones)")
      ->type_name("B.mtx");
  app.add_option("-o,--output", options.solution, "Write x here, if it converges")
      ->type_name("X.mtx");
  app.add_option("--json", options.json, "Write the outcome here")->type_name("FILE");
  app.add_option("--tol", options.goal.tolerance, "Of |b - A x| / |b| (default: 1e-8)");
  app.add_option("--atol", options.goal.absolute_tolerance, "A |b - A x| that is also enough");
  app.add_option("--max-iterations", options.goal.max_iterations, "Over all methods tried");
  app.add_flag("--project", options.goal.project, "Leave out the part of b that has no solution");
  app.add_option("--solver", backend, "auto, kokkos or hypre");
  app.add_option("--method", method, "auto, cg, gmres, fgmres or bicgstab");
  app.add_option("--preconditioner", preconditioner,
                 "auto, none, jacobi, chebyshev, ilu, ilut, relaxation, or the solver's amg");
  app.add_option("--amg-coarsening", request.amg.coarsening, "BoomerAMG's, by GEOS's name");
  app.add_option("--amg-interpolation", request.amg.interpolation, "Likewise");
  app.add_option("--amg-smoother", request.amg.smoother, "Likewise");
  app.add_option("--amg-threshold", request.amg.threshold, "BoomerAMG's, for a strong coupling");
  add_memory_flag(app, options.checks);
  if (!parse(app, argc, argv)) return std::nullopt;
  static_cast<SolverOptions&>(request) = options_named(backend, method, preconditioner);
  // A slower rank could otherwise meet the first one's new files.
  on_first_rank(MPI_COMM_WORLD, [&] { tool::check_paths(options); });
  return options;
}

}  // namespace

int main(int argc, char** argv) {
  std::optional<tool::Options> options;
  tool::Outcome outcome;
  const auto run = [&] {
    options = parse_arguments(argc, argv);
    if (options) tool::solve(*options, outcome);
  };
  const auto report_failure = [&](const Error& error) {
    outcome.error = error.what();
    if (options && !options->json.empty()) tool::write_json(options->json, outcome);
  };
  return run_program(run, report_failure);
}
