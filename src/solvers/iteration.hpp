#pragma once

#include <memory>

#include "solvers/settings.hpp"
#include "sparse/matrix.hpp"

namespace flow3d {

/// When an iteration stops: at |b - A x| <= tolerance |b|, by its own estimate, or at the limit.
struct Stop {
  double tolerance;
  int max_iterations;
};

struct Attempt {
  int iterations = 0;
  double estimate = 1;  ///< Of |b - A x| / |b|, by the method's recurrence.
  bool broke_down = false;
};

/// A preconditioned Krylov method on one matrix: what each back end provides.
/// It claims no success, since LinearSolver judges the result by its true residual.
class Iteration {
 public:
  virtual ~Iteration() = default;

  /// Builds the preconditioner from the matrix's present values.
  virtual void setup() = 0;

  /// Takes up new values, and keeps what is costly to build, even if it fits them less well.
  virtual void refresh() { setup(); }

  /// Why the preconditioner does not suit those values, if so. There is then no solving.
  virtual std::string objection() const { return ""; }

  virtual std::vector<LevelSize> levels() const { return {}; }

  /// Approximates A x = b, starting from x = 0.
  virtual Attempt solve(const ConstVector& b, const Vector& x, Stop stop) = 0;
};

std::unique_ptr<Iteration> make_kokkos_iteration(const Matrix& A, const SolverSettings& settings);
std::unique_ptr<Iteration> make_multigrid_iteration(const Matrix& A,
                                                    const SolverSettings& settings);
std::unique_ptr<Iteration> make_hypre_iteration(const Matrix& A, const SolverSettings& settings);

/// Solves with A by means of `inner`, which solves with a matrix close to A.
std::unique_ptr<Iteration> make_defect_correction(const Matrix& A,
                                                  std::unique_ptr<Iteration> inner);

}  // namespace flow3d
