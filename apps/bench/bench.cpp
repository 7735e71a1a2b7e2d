
#include "bench/bench.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/contest.hpp"
#include "bench/hypre_peers.hpp"
#include "bench/results.hpp"
#include "core/config.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "output/run_log.hpp"
#include "runtime/collective.hpp"
#include "sparse/files/files.hpp"

namespace flow3d::bench {
namespace {

template <class T>
void append(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

void check_options(const Options& options) {
  for (const ProblemName& name : options.problems) {
    if (name.family == Family::spe10 && options.spe10_folder.empty()) {
      throw bad_input(name.text + " needs SPE10's data; name their folder with --spe10");
    }
    if (name.renumbered && size_of(MPI_COMM_WORLD) > 1) {
      throw bad_input(name.text + " is renumbered as a whole; run it on one rank");
    }
  }
}

std::vector<Timing> time_solvers(const Problem& problem, const Options& options, Results& results) {
  std::vector<Timing> timings{time_flow3d(problem, options.runs)};
  if (options.hypre != Peers::none && !problem.properties.positive_diagonal()) {
    warn("BoomerAMG is left out, since it needs a diagonal of one sign");
    return timings;
  }
  if (options.hypre == Peers::defaults) timings.push_back(time_hypre(problem, options.runs));
  if (options.hypre != Peers::sweep) return timings;

  const std::vector<Timing> sweep = sweep_hypre(problem);
  append(results.sweep, sweep);
  append(timings, time_best_of(sweep, problem, options.runs));
  if (timings.size() == 1)
    warn("none of {} settings of BoomerAMG reached the tolerance", sweep.size());
#if FLOW3D_HAS_HYPRE
  if (problem.name.family == Family::poisson && !problem.name.renumbered) {
    timings.push_back(time_pfmg(problem, options.runs));
  }
#endif
  return timings;
}

}  // namespace

void run(const Options& options) {
  check_options(options);
  on_first_rank(MPI_COMM_WORLD, [&] {
    check_replaceable(options.json, has_signature(options.json, R"("copy_bytes_per_s": )"));
  });
  Results results{};
  const auto save = [&] {
    if (options.json.empty()) return;
    on_first_rank(MPI_COMM_WORLD, [&] { write_json(options.json, results); });
  };
  describe_machine(MPI_COMM_WORLD, Backend::kokkos, results.machine);
  log_machine(results.machine);
  save();
  if (options.kernels) results.copy = time_copy();

  std::vector<std::string> missed;
  for (const ProblemName& name : options.problems) {
    const Problem problem = make_problem(name, options.spe10_folder);
    log_line("\n{}: {} rows", name.text, problem.A.rows.total());
    if (!options.dump_prefix.empty()) {
      const std::string label = std::filesystem::path(name.text).stem();
      matrix_files::write_system(options.dump_prefix + "_" + label, problem.A, problem.b);
    }
    const std::vector<Timing> timings = time_solvers(problem, options, results);
    log_timings(timings);
    append(results.solvers, timings);
    if (!timings.front().converged()) missed.push_back(name.text);

    if (options.kernels) {
      const std::vector<Throughput> kernels = time_kernels(problem, options.hypre != Peers::none);
      log_kernels(kernels, results.copy);
      append(results.kernels, kernels);
    }
    save();
  }
  if (!missed.empty()) {
    throw Error(ExitStatus::no_convergence,
                fmt::format("flow3d missed the tolerance on {}", fmt::join(missed, ", ")));
  }
}

}  // namespace flow3d::bench
