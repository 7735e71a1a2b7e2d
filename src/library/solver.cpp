// The public Solver: a GeneralSolver on the caller's arrays.

#include <flow3d/solver.hpp>
#include <fmt/format.h>

#include <array>
#include <functional>
#include <new>
#include <utility>

#include "core/config.hpp"
#include "library/lifetime.hpp"
#include "library/memory.hpp"
#include "runtime/failure.hpp"
#include "solvers/general_solver.hpp"
#include "solvers/hypre/library.hpp"
#include "sparse/import.hpp"

namespace flow3d {
namespace {

using library::check_memory;
using library::Mirror;

/// A duplicate communicator keeps our messages apart from the caller's and from other solvers'.
struct OwnCommunicator {
  explicit OwnCommunicator(MPI_Comm given) { MPI_Comm_dup(given, &comm); }
  ~OwnCommunicator() { MPI_Comm_free(&comm); }
  OwnCommunicator(const OwnCommunicator&) = delete;
  OwnCommunicator& operator=(const OwnCommunicator&) = delete;

  MPI_Comm comm = MPI_COMM_NULL;
};

/// Wraps each public call. flow3d's streams and the caller's do not wait for each other, so it
/// synchronises the GPU before and after the work.
void call(const std::string& name, const std::function<void()>& work) {
  try {
    device::fence_and_check("before flow3d's " + name);
    const hypre::ScopedState hypre_state;
    double seconds = 0;
    const device::Phase phase(name, seconds);
    work();
  } catch (const std::exception& exception) {
    throw as_error(exception);
  }
}

std::size_t bytes_of(Span<const double> span) { return span.size * sizeof(double); }

void check_arrays(const Csr& A) {
  if (A.columns.size != A.values.size) {
    throw bad_input(fmt::format("there are {} columns and {} values; give one of each for an entry",
                                A.columns.size, A.values.size));
  }
  constexpr std::size_t absurd = std::size_t{1} << 60U;
  check_rank_size(static_cast<GlobalIndex>(std::min(A.offsets.size, absurd)),
                  static_cast<GlobalIndex>(std::min(A.values.size, absurd)), 1);
  check_memory("offsets", A.offsets.data, A.offsets.size * A.offsets.bytes, A.offsets.memory);
  check_memory("columns", A.columns.data, A.columns.size * A.columns.bytes, A.columns.memory);
  check_memory("values", A.values.data, bytes_of(A.values), A.values.memory);
}

void check_vectors(const Distribution& rows, Span<const double> b, Span<const double> x) {
  for (const auto& [name, span] : {std::pair{"b", b}, {"x", x}}) {
    if (span.size != static_cast<std::size_t>(rows.owned())) {
      throw bad_input(fmt::format("on rank {}, {} has {} elements, and the matrix {} rows",
                                  rows.rank, name, span.size, rows.owned()));
    }
    check_memory(name, span.data, bytes_of(span), span.memory);
  }
  if (std::less()(b.data, x.data + x.size) && std::less()(x.data, b.data + b.size)) {
    throw bad_input("b and x overlap; give x an array of its own");
  }
}

/// Ranks that chose differently would wait for each other for ever.
void check_agreement(MPI_Comm comm, const char* what, std::array<double, 3> choices) {
  const std::array<double, 3> own = choices;
  MPI_Bcast(choices.data(), choices.size(), MPI_DOUBLE, 0, comm);
  if (global_max(comm, choices == own ? 0 : 1) == 0) return;
  throw bad_input(fmt::format("the ranks have different {}; give all the same", what));
}

template <class T>
double number_of(std::optional<T> choice) {
  return choice ? static_cast<double>(*choice) : -1.0;
}

}  // namespace

class Solver::State {
 public:
  State(const Csr& A, const SolverOptions& options, MPI_Comm comm) : own_(comm), given_(A.values) {
    check_agreement(
        own_.comm, "options",
        {number_of(options.backend), number_of(options.method), number_of(options.preconditioner)});
    collectively(own_.comm, [&] { check_arrays(A); });
    const auto on_device = [](Mirror& mirror, const Indices& indices) {
      return RawIndices{mirror.read(indices.data, indices.size * indices.bytes, indices.memory),
                        indices.size, indices.bytes};
    };
    pattern_ = import_pattern(space_, own_.comm, on_device(offsets_, A.offsets),
                              on_device(columns_, A.columns));
    pattern_.matrix.values =
        pattern_.sources.size() > 0
            ? Vector("matrix::values", given_.size)
            : as_vector(values_.place_for(given_.data, bytes_of(given_), given_.memory), given_);
    solver.emplace(pattern_.matrix, Request{options});
  }

  void take_values() {
    collectively(own_.comm,
                 [&] { check_memory("values", given_.data, bytes_of(given_), given_.memory); });
    const Vector values =
        as_vector(values_.read(given_.data, bytes_of(given_), given_.memory), given_);
    if (pattern_.sources.size() > 0)
      gather(space_, values, pattern_.sources, pattern_.matrix.values);
    checksum_ = library::checksum_of(space_, given_);
  }

  SolveResult solve(Span<const double> b, Span<double> x, const Goal& goal) {
    collectively(own_.comm, [&] {
      check_goal(goal);
      check_vectors(pattern_.matrix.rows, b, x);
      // Where the solver has a copy of the values, it would converge on the old matrix.
      if (checksum_ && checksum_ != library::checksum_of(space_, given_))
        throw bad_input("the matrix's values have changed; call refresh() or setup() first");
    });
    check_agreement(
        own_.comm, "goals",
        {goal.tolerance, static_cast<double>(goal.start), number_of(goal.max_iterations)});
    void* guess = goal.start == Start::from_x ? x_.read(x.data, bytes_of(x), x.memory)
                                              : x_.place_for(x.data, bytes_of(x), x.memory);
    const SolveResult result = solver->solve(as_vector(b_.read(b.data, bytes_of(b), b.memory), b),
                                             as_vector(guess, x), goal);
    x_.write_back(x.data, bytes_of(x), x.memory);
    return result;
  }

 private:
  static Vector as_vector(void* place, Span<const double> like) {
    return Vector::borrowed(static_cast<double*>(place), like.size);
  }

  Space space_;
  OwnCommunicator own_;
  Span<const double> given_;
  Mirror offsets_, columns_, values_, b_, x_;
  ImportedPattern pattern_;
  std::optional<std::uint64_t> checksum_;  ///< The values' checksum at the last setup or refresh.

 public:
  std::optional<GeneralSolver> solver;  ///< Declared last, so that it is destroyed first.
};

bool uses_gpu() { return config::has_gpu; }

Solver::Solver(const Csr& A, const SolverOptions& options, MPI_Comm comm) {
  library::start(comm);
  call("check of the pattern", [&] {
    const auto state = std::make_shared<State>(A, options, comm);
    library::keep(state);
    state_ = state;
  });
}

Solver::Solver(Solver&& other) noexcept = default;

Solver& Solver::operator=(Solver&& other) noexcept {
  Solver old(std::move(other));
  state_.swap(old.state_);
  return *this;
}

Solver::~Solver() {
  const State* state = state_.lock().get();
  library::release(state);
}

std::shared_ptr<Solver::State> Solver::state() const {
  if (std::shared_ptr<State> state = state_.lock()) return state;
  if (library::ended_by() == nullptr) throw bad_input("this solver has been moved from");
  throw bad_input(
      fmt::format("this solver has outlived {}, and can only be destroyed", library::ended_by()));
}

void Solver::setup() {
  call("setup", [own = state()] {
    own->take_values();
    own->solver->setup();
  });
}

void Solver::refresh() {
  call("refresh", [own = state()] {
    own->take_values();
    own->solver->refresh();
  });
}

SolveResult Solver::solve(Span<const double> b, Span<double> x, const Goal& goal) {
  SolveResult result;
  call("solve", [&, own = state()] { result = own->solve(b, x, goal); });
  return result;
}

std::string Solver::explanation() const {
  std::string text;
  for (const std::string& line : state()->solver->notes()) text += line + '\n';
  const std::string& failure = state()->solver->failure();
  return failure.empty() ? text : text + failure + '\n';
}

std::vector<LevelSize> Solver::levels() const {
  std::vector<LevelSize> sizes;
  call("level table", [&, own = state()] { sizes = own->solver->levels(); });
  return sizes;
}

}  // namespace flow3d
