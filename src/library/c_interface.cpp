// solver.h, on top of solver.hpp. No exception leaves it.

#include <flow3d/solver.h>
#include <flow3d/solver.hpp>

#include <algorithm>

#include "core/error.hpp"
#include "runtime/failure.hpp"

struct flow3d_solver {  // NOLINT(readability-identifier-naming): C's
  flow3d::Solver solver;
  std::int64_t rows;
  flow3d::Memory memory;
  std::string explanation{}, warnings{};

  template <class T>
  flow3d::Span<T> span(T* data, std::int64_t size) const {
    return {data, static_cast<std::size_t>(size), memory};
  }
};

namespace {

using namespace flow3d;

thread_local std::string last_error;

template <class Work>
flow3d_status guarded(const Work& work) {
  try {
    work();
    last_error.clear();
    return FLOW3D_SUCCESS;
  } catch (const std::exception& exception) {
    const Error error = as_error(exception);
    last_error = error.what();
    return static_cast<flow3d_status>(error.status());
  }
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw bad_input(std::string(name) + " is a null pointer");
  return *pointer;
}

Solver& solver_of(flow3d_solver* handle) { return required(handle, "the solver").solver; }

std::int64_t rows_of(const flow3d_solver* handle) { return handle != nullptr ? handle->rows : 0; }

Csr csr_of(const flow3d_csr& A, Memory memory) {
  if (A.rows < 0 || A.entries < 0) throw bad_input("the count of rows or of entries is negative");
  const auto entries = static_cast<std::size_t>(A.entries);
  const auto indices = [&](const std::int32_t* narrow, const std::int64_t* wide, std::size_t size) {
    return wide != nullptr ? Indices(Span<const std::int64_t>{wide, size, memory})
                           : Indices(Span<const std::int32_t>{narrow, size, memory});
  };
  return {indices(A.offsets, A.offsets_64, A.rows > 0 ? A.rows + 1 : 0),
          indices(A.columns, A.columns_64, entries),
          {A.values, entries, memory},
          A.first_index};
}

SolverOptions options_of(const flow3d_options& given) {
  const auto text = [](const char* name) { return name != nullptr ? name : ""; };
  SolverOptions options =
      options_named(text(given.backend), text(given.method), text(given.preconditioner));
  if (given.block_size != 0) options.block_size = given.block_size;
  return options;
}

Goal goal_of(const flow3d_goal& given) {
  Goal goal;
  if (given.tolerance != 0 || given.absolute_tolerance != 0) goal.tolerance = given.tolerance;
  goal.absolute_tolerance = given.absolute_tolerance;
  if (given.max_iterations != 0) goal.max_iterations = given.max_iterations;
  if (given.from_x != 0) goal.start = Start::from_x;
  goal.project = given.project != 0;
  if (given.callback != nullptr) {
    goal.callback = [given](int iteration, double residual) {
      return given.callback(iteration, residual, given.context) != 0;
    };
  }
  return goal;
}

void throw_unless_converged(const SolveResult& result) {
  if (result.converged()) return;
  throw Error(
      result.reason == StopReason::stopped ? ExitStatus::stopped : ExitStatus::no_convergence,
      std::string("no convergence: ") + to_string(result.reason) + " after " +
          std::to_string(result.iterations) + " iterations. The explanation has more");
}

}  // namespace

extern "C" {

flow3d_status flow3d_create(flow3d_solver** solver, const flow3d_csr* A,
                            const flow3d_options* options, MPI_Comm comm) {
  return guarded([&] {
    required(solver, "the place for the solver") = nullptr;
    const Memory memory = required(A, "the matrix").on_device != 0 ? Memory::device : Memory::host;
    const SolverOptions chosen = options != nullptr ? options_of(*options) : SolverOptions();
    *solver = new flow3d_solver{Solver(csr_of(*A, memory), chosen, comm), A->rows, memory};
  });
}

void flow3d_destroy(flow3d_solver* solver) { delete solver; }

flow3d_status flow3d_setup(flow3d_solver* solver) {
  return guarded([&] { solver_of(solver).setup(); });
}

flow3d_status flow3d_refresh(flow3d_solver* solver) {
  return guarded([&] { solver_of(solver).refresh(); });
}

// The next four are for solver.f90, which has MPI's handles for Fortran, and knows its arrays'
// sizes.

flow3d_status flow3d_fortran_create(flow3d_solver** solver, const flow3d_csr* A,
                                    const flow3d_options* options, const MPI_Fint* comm) {
  int started = 0;
  MPI_Initialized(&started);
  if (comm != nullptr && started == 0)
    return guarded([] { throw bad_input("a communicator needs MPI_Init first"); });
  return flow3d_create(solver, A, options, comm != nullptr ? MPI_Comm_f2c(*comm) : MPI_COMM_WORLD);
}

flow3d_status flow3d_sized_near_null_space(flow3d_solver* solver, int count, const double* vectors,
                                           std::int64_t size) {
  return guarded(
      [&] { solver_of(solver).set_near_null_space(count, solver->span(vectors, size)); });
}

flow3d_status flow3d_sized_solve(flow3d_solver* solver, int count, const double* b,
                                 std::int64_t b_size, double* x, std::int64_t x_size,
                                 const flow3d_goal* goal, flow3d_result* results) {
  return guarded([&] {
    const std::vector<SolveResult> all =
        solver_of(solver).solve(count, solver->span(b, b_size), solver->span(x, x_size),
                                goal != nullptr ? goal_of(*goal) : Goal());
    solver->warnings.clear();
    for (const SolveResult& one : all) {
      for (const std::string& warning : one.warnings) solver->warnings += warning + '\n';
      if (results != nullptr)
        *results++ = {one.converged() ? 1 : 0, one.iterations, one.residual, one.initial_residual};
    }
    std::for_each(all.begin(), all.end(), throw_unless_converged);
  });
}

flow3d_status flow3d_sized_apply(flow3d_solver* solver, const double* r, std::int64_t r_size,
                                 double* z, std::int64_t z_size, void* const* stream) {
  return guarded([&] {
    solver_of(solver).apply(solver->span(r, r_size), solver->span(z, z_size),
                            stream != nullptr ? std::optional(Stream{*stream}) : std::nullopt);
  });
}

flow3d_status flow3d_set_near_null_space(flow3d_solver* solver, int count, const double* vectors) {
  return flow3d_sized_near_null_space(solver, count, vectors, count * rows_of(solver));
}

flow3d_status flow3d_solve(flow3d_solver* solver, int count, const double* b, double* x,
                           const flow3d_goal* goal, flow3d_result* results) {
  const std::int64_t size = count * rows_of(solver);
  return flow3d_sized_solve(solver, count, b, size, x, size, goal, results);
}

flow3d_status flow3d_apply(flow3d_solver* solver, const double* r, double* z) {
  return flow3d_sized_apply(solver, r, rows_of(solver), z, rows_of(solver), nullptr);
}

flow3d_status flow3d_apply_in_stream(flow3d_solver* solver, const double* r, double* z,
                                     void* stream) {
  return flow3d_sized_apply(solver, r, rows_of(solver), z, rows_of(solver), &stream);
}

const char* flow3d_explanation(flow3d_solver* solver) {
  if (solver == nullptr) return "";
  try {
    solver->explanation = solver->solver.explanation();
  } catch (const Error& error) {
    solver->explanation = error.what();
  }
  return solver->explanation.c_str();
}

const char* flow3d_warnings(const flow3d_solver* solver) {
  return solver != nullptr ? solver->warnings.c_str() : "";
}

const char* flow3d_error() { return last_error.c_str(); }

int flow3d_uses_gpu() { return uses_gpu() ? 1 : 0; }

}  // extern "C"
