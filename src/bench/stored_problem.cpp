// A user's own system as a problem.

#include <regex>

#include "bench/problems.hpp"
#include "core/log.hpp"
#include "sparse/files/files.hpp"

namespace flow3d::bench {
namespace {

/// Empty if there is none.
std::filesystem::path right_side_beside(const std::string& matrix) {
  std::smatch name;
  if (!std::regex_match(matrix, name, std::regex(R"((.*?)(_A)?\.mtx(\.gz|\.xz)?)"))) return {};
  for (const char* ending : {"_b.mtx", "_b.mtx.gz", "_b.mtx.xz"}) {
    std::error_code ignored;
    if (std::filesystem::exists(name.str(1) + ending, ignored)) return name.str(1) + ending;
  }
  return {};
}

}  // namespace

Problem read_problem(const ProblemName& name) {
  MPI_Comm comm = MPI_COMM_WORLD;
  matrix_files::StoredSystem stored =
      matrix_files::read_system(comm, name.text, right_side_beside(name.text));
  const Distribution rows = distribute_evenly(comm, stored.rows);
  Problem problem{name, {}, {}, make_matrix(rows, rows, std::move(stored.matrix)), {}};
  problem.b =
      stored.b ? make_vector(rows, std::move(*stored.b)) : filled("bench::b", rows.owned(), 1);
  if (extremes(comm, problem.b).magnitude() == 0)
    throw bad_input(stored.b_file + ": b is zero, so there is nothing to time; give another");

  Arena arena;
  problem.character = characterise(survey_rows(problem.A, arena), 1);
  if (problem.character.negative) {  // hypre's CG needs a positive diagonal.
    axpby(0, problem.A.values, -1, problem.A.values);
    axpby(0, problem.b, -1, problem.b);
  }
  log_line("\nA          {}: {}", name.text, describe(problem.character));
  log_line("b          {}",
           stored.b ? stored.b_file : "all ones, since no NAME_b.mtx is beside it");
  return problem;
}

}  // namespace flow3d::bench
