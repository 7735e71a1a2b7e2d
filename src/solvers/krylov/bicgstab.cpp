#include <cmath>

#include "runtime/sums.hpp"
#include "solvers/krylov/krylov.hpp"

namespace flow3d {
namespace kernels {

/// The vector operations of BiCGStab. Each takes one pass, and at most one reduction over the
/// ranks, which makes 22 vectors moved and four waits in an iteration.
struct BicgstabSteps {
  const Matrix& A;
  Arena& arena;
  ConstVector shadow;
  Vector x, r;

  /// u . w and u . u
  Sums<2> products(const ConstVector& first, const ConstVector& second) const {
    const auto u = view(first);
    const auto w = view(second);
    return sum_over_ranks<2>(
        "bicgstab::products", A.space, A.comm(), A.rows.owned(), arena,
        KOKKOS_LAMBDA(int i, Sums<2>& sums) {
          sums[0] += u(i) * w(i);
          sums[1] += u(i) * u(i);
        });
  }

  /// x += a z and r -= a A z. Returns the new r . shadow and r . r.
  Sums<2> advance(double a, const ConstVector& direction, const ConstVector& image) const {
    const auto z = view(direction);
    const auto Az = view(image);
    const auto b = view(shadow);
    const auto xs = view(x);
    const auto rs = view(r);
    return sum_over_ranks<2>(
        "bicgstab::advance", A.space, A.comm(), A.rows.owned(), arena,
        KOKKOS_LAMBDA(int i, Sums<2>& sums) {
          const double r_i = rs(i) - a * Az(i);
          sums[0] += r_i * b(i);
          sums[1] += r_i * r_i;
          xs(i) += a * z(i);
          rs(i) = r_i;
        });
  }

  /// p = r + beta (p - omega v)
  void turn(double beta, double omega, const ConstVector& image, const Vector& direction) const {
    const auto v = view(image);
    const auto p = view(direction);
    const auto rs = view(r);
    simd_for(
        "bicgstab::turn", A.space, A.rows.owned(),
        KOKKOS_LAMBDA(int i) { p(i) = rs(i) + beta * (p(i) - omega * v(i)); });
  }
};

}  // namespace kernels

// Preconditioned on the right, with b as the shadow residual.
KrylovResult bicgstab(const Matrix& A, Preconditioner& M, const ConstVector& b, const Vector& x,
                      const StoppingCriterion& stop, Workspace& work) {
  const Vector& r = work[0];
  const Vector& z = work[1];
  const Vector& p = work[2];
  const Vector& v = work[3];
  const Vector& t = work[4];
  const kernels::BicgstabSteps steps{A, work.arena(), b, x, r};
  KrylovResult result;
  Progress progress(stop);

  fill(A.space, x, 0);
  copy(A.space, b, r);
  copy(A.space, b, p);
  double rho = steps.products(b, b)[0];
  const double b_norm = std::sqrt(rho);
  while (result.iterations < stop.max_iterations) {
    M.apply(p, z);
    multiply(A, z, v);
    const double alpha = rho / steps.products(v, b)[0];
    if (!std::isnormal(alpha)) return {result.iterations, result.estimate, true};
    result = {result.iterations + 1, std::sqrt(steps.advance(alpha, z, v)[1]) / b_norm};
    if (result.estimate <= stop.tolerance && progress.is_over(result)) return result;

    M.apply(r, z);
    multiply(A, z, t);
    const auto [tr, tt] = steps.products(t, r).values;
    const double omega = tr / tt;
    if (!std::isnormal(omega)) return {result.iterations, result.estimate, true};
    const auto [next_rho, rr] = steps.advance(omega, z, t).values;
    result.estimate = std::sqrt(rr) / b_norm;
    if (progress.is_over(result)) return result;

    steps.turn((next_rho / rho) * (alpha / omega), omega, v, p);
    rho = next_rho;
  }
  return result;
}

}  // namespace flow3d
