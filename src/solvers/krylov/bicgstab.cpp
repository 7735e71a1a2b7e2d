#include <cmath>

#include "solvers/krylov/krylov.hpp"

namespace flow3d {

// Preconditioned on the right, with b as the shadow residual.
Attempt bicgstab(const Matrix& A, Preconditioner& M, const ConstVector& b, const Vector& x,
                 Stop stop, Workspace& work) {
  const Vector& r = work[0];
  const Vector& z = work[1];
  const Vector& p = work[2];
  const Vector& v = work[3];
  const Vector& t = work[4];
  const double b_norm = norm(A.comm(), b);
  double estimate = 1;
  const auto is_done = [&] {
    estimate = norm(A.comm(), r) / b_norm;
    return estimate <= stop.tolerance;
  };

  fill(x, 0);
  copy(b, r);
  copy(b, p);
  double rho = dot(A.comm(), b, r);
  for (int k = 0; k < stop.max_iterations; ++k) {
    M.apply(p, z);
    multiply(A, z, v);
    const double alpha = rho / dot(A.comm(), b, v);
    if (!std::isnormal(alpha)) return {k, estimate, true};
    axpby(alpha, z, 1, x);
    axpby(-alpha, v, 1, r);
    if (is_done()) return {k + 1, estimate};

    M.apply(r, z);
    multiply(A, z, t);
    const double omega = dot(A.comm(), t, r) / dot(A.comm(), t, t);
    if (!std::isnormal(omega)) return {k + 1, estimate, true};
    axpby(omega, z, 1, x);
    axpby(-omega, t, 1, r);
    if (is_done()) return {k + 1, estimate};

    // p = r + beta (p - omega v)
    const double next_rho = dot(A.comm(), b, r);
    axpby(-omega, v, 1, p);
    axpby(1, r, (next_rho / rho) * (alpha / omega), p);
    rho = next_rho;
  }
  return {stop.max_iterations, estimate};
}

}  // namespace flow3d
