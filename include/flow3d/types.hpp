#pragma once

// What goes into a solver, and what comes out. Programs include solver.hpp.

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace flow3d {

/// What flow3d's programs return to the shell.
enum class ExitStatus {
  done = 0,
  bug = 1,
  bad_input = 2,
  no_convergence = 3,
  machine = 4,
  stopped = 143
};

/// A failure that the user can act on. The message says what to change.
class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

enum class Backend { kokkos, hypre };
enum class Method { cg, gmres, fgmres, bicgstab };

/// `amg` is the back end's own multigrid. Only hypre has `ilut`, and `relaxation` by its smoother.
enum class Preconditioning { none, jacobi, chebyshev, ilu, ilut, amg, relaxation };

/// What is left empty is chosen to suit the matrix.
struct SolverOptions {
  std::optional<Backend> backend{};
  std::optional<Method> method{};
  std::optional<Preconditioning> preconditioner{};
  std::optional<int> block_size{};  ///< The unknowns at each node of a system, numbered together.
};

/// The options with these names, such as "hypre", "cg" and "amg". An empty name or "auto" leaves
/// the choice to flow3d, and an unknown one throws.
SolverOptions options_named(const std::string& backend, const std::string& method,
                            const std::string& preconditioner);

/// Takes the iterations so far, and an estimate of |b - A x| / |b|. Returns whether to go on.
using Callback = std::function<bool(int iteration, double residual)>;

enum class Start { from_zero, from_x };

/// Of one solve.
struct Goal {
  /// Of |b - A x| / |b| in the 2-norm, both as it is and with each row divided by its size.
  double tolerance = 1e-8;
  Start start = Start::from_zero;
  std::optional<int> max_iterations{};  ///< Over all methods that it tries.
  double absolute_tolerance = 0;        ///< A |b - A x| that is small enough, whatever b is.
  bool project = false;  ///< Whether to leave out the part of b that a singular A cannot reach.
  Callback callback{};   ///< Called on every rank after each iteration.
};

enum class StopReason { converged, iteration_limit, stagnation, breakdown, stopped };

const char* to_string(StopReason reason);

struct SolveResult {
  StopReason reason = StopReason::iteration_limit;
  int iterations = 0;
  double residual = 0;            ///< |b - A x| / |b|, recomputed from x.
  double initial_residual = 0;    ///< The same, for the x that it started from.
  double estimated_residual = 0;  ///< What the method's own recurrence made of it.
  std::vector<std::string> warnings{};

  bool converged() const { return reason == StopReason::converged; }
};

/// One level of a multigrid.
struct LevelSize {
  std::int64_t rows;
  std::int64_t couplings;  ///< Entries off the diagonal, as stored.
  int visits;              ///< In one cycle.
  int ranks;               ///< That own any of its rows.
  int messages;            ///< The most that a rank sends for one product, as is the next.
  int values_sent;
};

}  // namespace flow3d
