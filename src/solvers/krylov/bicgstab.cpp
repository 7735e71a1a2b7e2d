#include <cmath>

#include "solvers/krylov/krylov.hpp"

namespace flow3d {

// Preconditioned on the right, with b as the shadow residual.
KrylovResult bicgstab(const Matrix& A, Preconditioner& M, const ConstVector& b, const Vector& x,
                      const StoppingCriterion& stop, Workspace& work) {
  const Space& space = A.space;
  MPI_Comm comm = A.comm();
  const Vector& r = work[0];
  const Vector& z = work[1];
  const Vector& p = work[2];
  const Vector& v = work[3];
  const Vector& t = work[4];
  const double b_norm = norm(space, comm, b);
  KrylovResult result;
  Progress progress(stop);

  fill(space, x, 0);
  copy(space, b, r);
  copy(space, b, p);
  double rho = dot(space, comm, b, r);
  while (result.iterations < stop.max_iterations) {
    M.apply(p, z);
    multiply(A, z, v);
    const double alpha = rho / dot(space, comm, b, v);
    if (!std::isnormal(alpha)) return {result.iterations, result.estimate, true};
    axpby(space, alpha, z, 1, x);
    axpby(space, -alpha, v, 1, r);
    result = {result.iterations + 1, norm(space, comm, r) / b_norm};
    if (result.estimate <= stop.tolerance && progress.is_over(result)) return result;

    M.apply(r, z);
    multiply(A, z, t);
    const double omega = dot(space, comm, t, r) / dot(space, comm, t, t);
    if (!std::isnormal(omega)) return {result.iterations, result.estimate, true};
    axpby(space, omega, z, 1, x);
    axpby(space, -omega, t, 1, r);
    result.estimate = norm(space, comm, r) / b_norm;
    if (progress.is_over(result)) return result;

    // p = r + beta (p - omega v)
    const double next_rho = dot(space, comm, b, r);
    axpby(space, -omega, v, 1, p);
    axpby(space, 1, r, (next_rho / rho) * (alpha / omega), p);
    rho = next_rho;
  }
  return result;
}

}  // namespace flow3d
