#include <cmath>

#include "solvers/krylov/krylov.hpp"

namespace flow3d {

KrylovResult cg(const Matrix& A, Preconditioner& M, const ConstVector& b, const Vector& x,
                const StoppingCriterion& stop, Workspace& work) {
  const Space& space = A.space;
  MPI_Comm comm = A.comm();
  const Vector& r = work[0];
  const Vector& z = work[1];
  const Vector& p = work[2];
  const Vector& Ap = work[3];
  const double b_norm = norm(space, comm, b);

  fill(space, x, 0);
  copy(space, b, r);
  double previous_rho = 0;
  double estimate = 1;
  Progress progress(stop);
  for (int k = 0; k < stop.max_iterations; ++k) {
    M.apply(r, z);
    const double rho = dot(space, comm, r, z);
    axpby(space, 1, z, k == 0 ? 0 : rho / previous_rho, p);
    previous_rho = rho;

    // By Kokkos Kernels, so that this plain method exercises that library on a new device.
    multiply_by_library(1, A, p, 0, Ap);
    const double alpha = rho / dot(space, comm, p, Ap);
    if (!(alpha > 0 && std::isfinite(alpha))) return {k, estimate, true};  // Not definite.
    axpby(space, alpha, p, 1, x);
    axpby(space, -alpha, Ap, 1, r);
    estimate = norm(space, comm, r) / b_norm;
    KrylovResult result{k + 1, estimate};
    if (progress.is_over(result)) return result;
  }
  return {stop.max_iterations, estimate};
}

}  // namespace flow3d
