#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "solvers/settings.hpp"
#include "sparse/matrix.hpp"

namespace flow3d {

/// A Krylov method stops at |b - A x| <= tolerance |b|, by its own estimate, or at the limit.
struct StoppingCriterion {
  double tolerance;
  int max_iterations;

  /// It also gives up once it would need more iterations than this, at the pace of its last 20.
  std::optional<int> patience{};
  Callback callback{};
};

/// The callback for a later part of a solve, which counts its own iterations from 0, and whose
/// right-hand side is `size` times the first.
Callback continued(const Callback& callback, int spent, double size);

/// It claims no success, since LinearSolver judges the solution by its true residual.
struct KrylovResult {
  int iterations = 0;
  double estimate = 1;  ///< Of |b - A x| / |b|, by the method's recurrence.
  bool broke_down = false;
  bool too_slow = false;  ///< For its patience.
  bool stopped = false;   ///< By the callback.
};

/// Holds a Krylov method to its criterion.
class Progress {
 public:
  explicit Progress(StoppingCriterion stop) : stop_(std::move(stop)) {}

  /// Takes the result so far, and passes it to the callback. Returns whether the tolerance is met,
  /// or the method must give up, in which case it sets `too_slow` or `stopped`.
  bool is_over(KrylovResult& result);

 private:
  bool is_too_slow(const KrylovResult& result);

  StoppingCriterion stop_;
  std::vector<double> least_{1};  ///< The least residual up to each iteration.
};

/// An approximate inverse M^-1 of the matrix that it was made for. Any Krylov method can take it,
/// and so can another preconditioner. All is collective.
class Preconditioner {
 public:
  Preconditioner() = default;
  Preconditioner(const Preconditioner&) = delete;
  Preconditioner& operator=(const Preconditioner&) = delete;
  virtual ~Preconditioner() = default;

  /// Builds it from the matrix's present values.
  virtual void setup() = 0;

  /// Takes up new values, and keeps what is costly to build, even if that fits them less well.
  virtual void refresh() { setup(); }

  /// z = M^-1 r
  virtual void apply(const ConstVector& r, const Vector& z) = 0;

  /// Why it does not suit those values, or nothing. With a reason, it must not be applied.
  virtual std::string unsupported_reason() const { return ""; }

  /// If z is not linear in r to double precision, GMRES must be the flexible one.
  virtual bool is_linear() const { return true; }

  virtual std::vector<LevelSize> levels() const { return {}; }

  /// A fast path: solves with its own matrix from x = 0, by a version of the method that works on
  /// its own data. Returns nothing if it has no such version.
  virtual std::optional<KrylovResult> solve_fused(Method /*method*/, const ConstVector& /*b*/,
                                                  const Vector& /*x*/,
                                                  const StoppingCriterion& /*stop*/) {
    return std::nullopt;
  }
};

/// The one that adapted settings name. It is yet to be set up.
std::unique_ptr<Preconditioner> make_preconditioner(const Matrix& A,
                                                    const SolverSettings& settings);

std::unique_ptr<Preconditioner> make_identity(const Matrix& A);
std::unique_ptr<Preconditioner> make_jacobi(const Matrix& A);
std::unique_ptr<Preconditioner> make_chebyshev(const Matrix& A);

/// ILU(0) of each rank's diagonal block.
std::unique_ptr<Preconditioner> make_ilu(const Matrix& A);

/// flow3d's multigrid on each of two fields, and then a block smoother.
std::unique_ptr<Preconditioner> make_two_stage(const Blocks& blocks);

/// Only a build that has hypre defines this.
std::unique_ptr<Preconditioner> make_hypre_preconditioner(const Matrix& A,
                                                          const SolverSettings& settings);

}  // namespace flow3d
