// The public Solver: a GeneralSolver on the caller's arrays.

#include <flow3d/solver.hpp>
#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <utility>

#include "core/config.hpp"
#include "library/arguments.hpp"
#include "library/lifetime.hpp"
#include "library/memory.hpp"
#include "runtime/failure.hpp"
#include "solvers/general_solver.hpp"
#include "solvers/hypre/library.hpp"
#include "sparse/import.hpp"

namespace flow3d {
namespace {

using namespace library;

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

/// The same, with the GPU's work in the order of the caller's stream, and no wait for it.
void call_in(const Space& space, Stream stream, const std::function<void()>& work) {
  try {
    const hypre::ScopedState hypre_state;
    space.follow(stream.handle);
    work();
    space.precede(stream.handle);
  } catch (const std::exception& exception) {
    throw as_error(exception);
  }
}

/// One of several vectors that lie one after the other.
template <class T>
Span<T> vector_of(Span<T> vectors, int k, int count) {
  const std::size_t size = vectors.size / count;
  return {vectors.data + k * size, size, vectors.memory};
}

template <class T>
double number_of(std::optional<T> choice) {
  return choice ? static_cast<double>(*choice) : -1.0;
}

}  // namespace

class Solver::State {
 public:
  State(const Csr& A, const SolverOptions& options, MPI_Comm comm)
      : own_(comm), given_(A.values), first_index_(A.first_index) {
    check_agreement(
        own_.comm, "options",
        {number_of(options.backend), number_of(options.method), number_of(options.preconditioner),
         number_of(options.block_size), static_cast<double>(A.first_index)});
    collectively(own_.comm, [&] { check_arrays(A); });
    const auto on_device = [&](Mirror& mirror, const Indices& indices) {
      return RawIndices{mirror.read(indices.data, indices.size * indices.bytes, indices.memory),
                        indices.size, indices.bytes, A.first_index};
    };
    pattern_ = import_pattern(space, own_.comm, on_device(offsets_, A.offsets),
                              on_device(columns_, A.columns));
    pattern_.matrix.values = pattern_.sources.size() > 0 ? Vector("matrix::values", given_.size)
                                                         : place_for(values_, given_);
    solver.emplace(pattern_.matrix, Request{options}, A.first_index);
  }

  void take_values() {
    collectively(own_.comm,
                 [&] { check_memory("values", given_.data, bytes_of(given_), given_.memory); });
    const Vector values = read(values_, given_);
    if (pattern_.sources.size() > 0)
      gather(space, values, pattern_.sources, pattern_.matrix.values);
    checksum_ = library::checksum_of(space, given_);
  }

  void take_near_null_space(int count, Span<const double> given) {
    collectively(own_.comm, [&] { check_vectors("the near-null space", rows(), count, given); });
    check_agreement(own_.comm, "counts of near-null vectors", {static_cast<double>(count)});
    std::vector<ConstVector> vectors;
    for (int k = 0; k < count; ++k) {
      const Vector vector("solver::near_null_vector", rows().owned());
      copy(space, read(b_, vector_of(given, k, count)), vector);
      vectors.emplace_back(vector);
    }
    solver->set_near_null_space(std::move(vectors));
  }

  std::vector<SolveResult> solve(int count, Span<const double> b, Span<double> x, const Goal& goal,
                                 SharedCallback& callback) {
    check_solve(count, b, x, goal);
    Goal shared = goal;
    shared.callback = callback.on(own_.comm, goal.callback);
    std::vector<SolveResult> results;
    for (int k = 0; k < count; ++k, callback.resume()) {
      const Span<double> x_k = vector_of(x, k, count);
      const Vector guess = goal.start == Start::from_x ? read(x_, x_k) : place_for(x_, x_k);
      try {
        results.push_back(solver->solve(read(b_, vector_of(b, k, count)), guess, shared));
      } catch (const Error& error) {
        if (count == 1) throw;
        throw Error(error.status(),
                    fmt::format("for right-hand side {}, {}", k + first_index_, error.what()));
      }
      x_.write_back(x_k.data, bytes_of(x_k), x_k.memory);
    }
    return results;
  }

  void apply(Span<const double> r, Span<double> z) {
    solver->check_ready();
    try {
      check_vectors("r", rows(), 1, r);
      check_vectors("z", rows(), 1, z);
      check_apart("r", r, "z", z);
    } catch (const Error&) {
      // To tell the other ranks would take a reduction in every call. They get NaN instead.
      const Vector unknown = filled(space, "solver::unknown", rows().owned(), NAN);
      solver->apply(unknown, Vector("solver::unknown", unknown.size()));
      throw;
    }
    solver->apply(read(b_, r), place_for(x_, z));
    x_.write_back(z.data, bytes_of(z), z.memory);
  }

  Space space;
  bool is_busy = false;  ///< In a solve, from which a callback might call again.

 private:
  const Distribution& rows() const { return pattern_.matrix.rows; }

  void check_solve(int count, Span<const double> b, Span<double> x, const Goal& goal) {
    collectively(own_.comm, [&] {
      check_goal(goal);
      check_vectors("b", rows(), count, b);
      check_vectors("x", rows(), count, x);
      check_apart("b", b, "x", x);
      // Where the solver has a copy of the values, it would converge on the old matrix.
      if (checksum_ && checksum_ != library::checksum_of(space, given_))
        throw bad_input("the matrix's values have changed; call refresh() or setup() first");
    });
    check_agreement(
        own_.comm, "goals",
        {goal.tolerance, static_cast<double>(goal.start), number_of(goal.max_iterations),
         goal.absolute_tolerance, static_cast<double>(goal.project), goal.callback ? 1.0 : 0.0,
         static_cast<double>(count)});
  }

  static Vector read(Mirror& mirror, Span<const double> v) {
    return Vector::borrowed(static_cast<double*>(mirror.read(v.data, bytes_of(v), v.memory)),
                            v.size);
  }

  static Vector place_for(Mirror& mirror, Span<const double> v) {
    return Vector::borrowed(static_cast<double*>(mirror.place_for(v.data, bytes_of(v), v.memory)),
                            v.size);
  }

  OwnCommunicator own_;
  Span<const double> given_;
  int first_index_;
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
  if (std::shared_ptr<State> state = state_.lock()) {
    if (state->is_busy) throw bad_input("a callback must not use the solver that calls it");
    return state;
  }
  if (library::ended_by() == nullptr) throw bad_input("this solver has been moved from");
  throw bad_input(
      fmt::format("this solver has outlived {}, and can only be destroyed", library::ended_by()));
}

void Solver::set_near_null_space(int count, Span<const double> vectors) {
  call("copy of the near-null space",
       [&, own = state()] { own->take_near_null_space(count, vectors); });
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
  return solve(1, b, x, goal).front();
}

std::vector<SolveResult> Solver::solve(int count, Span<const double> b, Span<double> x,
                                       const Goal& goal) {
  std::vector<SolveResult> results;
  SharedCallback callback;
  call("solve", [&, own = state()] {
    own->is_busy = true;
    const std::shared_ptr<void> at_end(nullptr, [&](void* /*unused*/) { own->is_busy = false; });
    results = own->solve(count, b, x, goal, callback);
  });
  callback.rethrow();
  return results;
}

void Solver::apply(Span<const double> r, Span<double> z, std::optional<Stream> stream) {
  const std::shared_ptr<State> own = state();
  const auto work = [&] { own->apply(r, z); };
  stream ? call_in(own->space, *stream, work) : call("preconditioner", work);
}

bool Solver::is_symmetric() const {
  const std::shared_ptr<State> own = state();
  own->solver->check_ready();
  return own->solver->is_symmetric();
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
