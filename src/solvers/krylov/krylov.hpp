#pragma once

// Preconditioned Krylov methods. Each starts from x = 0, and tests the unpreconditioned residual.

#include <map>

#include "solvers/preconditioner.hpp"

namespace flow3d {

/// Numbered work vectors. Each is allocated when first asked for, and kept for the next solve.
class Workspace {
 public:
  explicit Workspace(int rows) : rows_(rows) {}

  const Vector& operator[](int number) {
    return vectors_.try_emplace(number, "krylov::work", rows_).first->second;
  }

  /// For the partial sums of reductions.
  Arena& arena() { return arena_; }

 private:
  int rows_;
  Arena arena_;
  std::map<int, Vector> vectors_;
};

/// For symmetric positive definite A and M.
KrylovResult cg(const Matrix& A, Preconditioner& M, const ConstVector& b, const Vector& x,
                const StoppingCriterion& stop, Workspace& work);

KrylovResult bicgstab(const Matrix& A, Preconditioner& M, const ConstVector& b, const Vector& x,
                      const StoppingCriterion& stop, Workspace& work);

struct GmresOptions {
  int restart;

  /// Lets M change between iterations, for twice the memory. An M that is not linear implies it.
  bool flexible = false;
};

KrylovResult gmres(const Matrix& A, Preconditioner& M, const ConstVector& b, const Vector& x,
                   const StoppingCriterion& stop, Workspace& work, GmresOptions options);

/// A Krylov method together with its preconditioner, for one matrix. All is collective.
class KrylovSolver {
 public:
  /// The settings must be adapted. The plain CG needs a symmetric positive definite matrix. If A is
  /// only close to one, pass that one too: the answer is still that of A.
  KrylovSolver(const Matrix& A, const SolverSettings& settings,
               const std::optional<Matrix>& symmetric = std::nullopt);

  Preconditioner& preconditioner() const { return *M_; }

  /// Approximates A x = b, starting from x = 0.
  KrylovResult solve(const ConstVector& b, const Vector& x, const StoppingCriterion& stop);

 private:
  class InnerSolve;

  KrylovResult iterate(const Matrix& A, const ConstVector& b, const Vector& x,
                       const StoppingCriterion& stop);

  Matrix A_;
  std::optional<Matrix> symmetric_;
  Method method_;
  int restart_;
  std::unique_ptr<Preconditioner> M_;
  Workspace work_, outer_work_;
};

/// Whether these settings make use of a symmetric matrix that is close to A. The CG that is fused
/// with flow3d's multigrid is flexible, and does without.
inline bool needs_symmetric_part(const SolverSettings& settings) {
  return settings.method == Method::cg && !uses_own_multigrid(settings);
}

}  // namespace flow3d
