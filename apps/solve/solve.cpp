#include "solve/solve.hpp"

#include "core/json.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "output/run_log.hpp"
#include "solvers/general_solver.hpp"
#include "sparse/files/files.hpp"

namespace flow3d::tool {
namespace {

namespace fs = std::filesystem;

/// Finds out now, and not after the solve, whether the results can be written.
void prepare_output(const Options& options, const Outcome& outcome) {
  for (const fs::path& path : {options.solution, options.json}) {
    if (path.empty()) continue;
    make_folder(fs::absolute(path).parent_path());
    const WholeFile trial(path);
  }
  if (!options.json.empty()) write_json(options.json, outcome);
}

void log_where_it_runs() {
  Report report;
  describe_machine(MPI_COMM_WORLD, Backend::kokkos, report);
  log_machine(report);
}

void log_levels(const std::vector<LevelSize>& levels) {
  for (std::size_t l = 0; l < levels.size(); ++l) {
    log_line("level {:<4} rows {}, stored couplings {}, visits {}, ranks {}", l, levels[l].rows,
             levels[l].couplings, levels[l].visits, levels[l].ranks);
  }
}

/// Logs those that are new.
void take_notes(const GeneralSolver& solver, Outcome& outcome) {
  const std::vector<std::string> notes = solver.notes();
  const auto first_new =
      std::mismatch(notes.begin(), notes.end(), outcome.notes.begin(), outcome.notes.end()).first;
  constexpr std::string_view mark = "warning: ";
  for (auto note = first_new; note != notes.end(); ++note) {
    outcome.notes.push_back(*note);
    starts_with(*note, mark) ? write_warning(note->substr(mark.size())) : write_log_line(*note);
  }
}

void solve_system(const Options& options, const Matrix& A, const ConstVector& b,
                  const std::optional<Vector>& guess, Outcome& outcome) {
  GeneralSolver solver(A, options.request, 1);
  const Vector x = guess ? *guess : Vector("solve::x", b.size());
  Goal goal = options.goal;
  goal.start = guess ? Start::from_x : Start::from_zero;
  {
    const device::Phase phase("setup", outcome.setup_seconds);
    solver.setup();
  }
  take_notes(solver, outcome);
  {
    const device::Phase phase("solve", outcome.solve_seconds);
    outcome.result = solver.solve(b, x, goal);
  }
  take_notes(solver, outcome);
  outcome.levels = solver.levels();
  log_levels(outcome.levels);
  log_line("time       {:.3g} s to read, {:.3g} s to set up, {:.3g} s to solve",
           outcome.read_seconds, outcome.setup_seconds, outcome.solve_seconds);
  if (!outcome.result->converged()) throw Error(ExitStatus::no_convergence, solver.failure());

  log_line("result     {}", describe(*outcome.result));
  if (!options.solution.empty()) matrix_files::write(options.solution, A.rows, x);
}

}  // namespace

void check_paths(const Options& options) {
  std::vector<fs::path> taken{options.matrix, options.right_side};
  for (const fs::path& output : {options.solution, options.json}) {
    if (output.empty()) continue;
    std::error_code error;
    const auto resolved = [&](const fs::path& path) {
      return fs::weakly_canonical(fs::absolute(path, error), error);
    };
    const auto is_same = [&](const fs::path& other) {
      return !other.empty() && resolved(other) == resolved(output) && !error;
    };
    if (std::any_of(taken.begin(), taken.end(), is_same)) {
      throw bad_input(output.string() + " is named twice; give each output a file of its own");
    }
    if (fs::is_directory(output, error)) {
      throw bad_input(output.string() + " is a folder; give a file's name");
    }
    const char* signature =
        output == options.json ? R"("estimated_residual": )" : matrix_files::signature;
    check_replaceable(output, has_signature(output, signature));
    taken.push_back(output);
  }
}

void solve(const Options& options, Outcome& outcome) {
  MPI_Comm comm = MPI_COMM_WORLD;
  checked(options.request);
  check_goal(options.goal);
  on_first_rank(comm, [&] { prepare_output(options, outcome); });

  // The files come first, so that their faults are found on a machine without a GPU too.
  const Stopwatch reading;
  matrix_files::StoredSystem stored =
      matrix_files::read_system(comm, options.matrix, options.right_side);
  outcome.read_seconds = reading.seconds();

  const Runtime runtime(options.checks);
  log_where_it_runs();
  const Stopwatch assembling;
  const Distribution rows = distribute_evenly(comm, stored.rows);
  const Matrix A = make_matrix(Space(), rows, rows, std::move(stored.matrix));
  const Vector b = stored.b ? make_vector(rows, std::move(*stored.b))
                            : filled(A.space, "solve::b", rows.owned(), 1);
  std::optional<Vector> guess;
  if (stored.guess) guess = make_vector(rows, std::move(*stored.guess));
  outcome.read_seconds += assembling.seconds();
  outcome.rows = rows.total();
  outcome.nonzeros = global_sum(comm, static_cast<GlobalIndex>(A.values.size()));
  log_line("A          {}: {} rows, {} entries", options.matrix.string(), outcome.rows,
           outcome.nonzeros);
  log_line("b          {}", stored.b ? stored.b_file : "all ones, since there is no -b");
  if (guess) log_line("x          starts from the guess in {}", options.matrix.string());

  solve_system(options, A, b, guess, outcome);
  if (!options.json.empty()) on_first_rank(comm, [&] { write_json(options.json, outcome); });
}

void write_json(const fs::path& path, const Outcome& outcome) {
  const std::optional<SolveResult>& result = outcome.result;
  const char* no_result = outcome.error.empty() ? "unfinished" : "error";
  Json levels = Json::array();
  for (const LevelSize& level : outcome.levels) {
    levels.push_back({{"rows", level.rows}, {"couplings", level.couplings}});
  }
  const Json json = {{"converged", result && result->converged()},
                     {"reason", result ? to_string(result->reason) : no_result},
                     {"iterations", result ? result->iterations : 0},
                     {"residual", result ? Json(result->residual) : Json()},
                     {"estimated_residual", result ? Json(result->estimated_residual) : Json()},
                     {"rows", outcome.rows},
                     {"nonzeros", outcome.nonzeros},
                     {"read_s", outcome.read_seconds},
                     {"setup_s", outcome.setup_seconds},
                     {"solve_s", outcome.solve_seconds},
                     {"levels", levels},
                     {"notes", outcome.notes},
                     {"warnings", warnings_so_far()},
                     {"error", text_or_null(outcome.error)}};
  save_json(path, json);
}

}  // namespace flow3d::tool
