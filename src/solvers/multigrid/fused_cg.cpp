// Notay's flexible CG, arranged as by Chronopoulos and Gear: A multiplies z = M^-1 r, and q = A p
// follows by the same recurrence as p. An iteration is then one cycle, two passes over the vectors,
// and one reduction.
//
// The product is the network's, summed in double precision. It reads a fifth of CSR's bytes, but
// its flows are rounded, so now and then r is recomputed from the matrix itself.

#include "solvers/multigrid/fused_cg.hpp"

#include <array>
#include <tuple>
#include <utility>

#include "solvers/multigrid/sweep.hpp"

namespace flow3d::multigrid {
namespace kernels {

struct Vectors {
  double *x, *r, *p, *q, *v;
};

/// v = A z
struct Multiply {
  const float* z;
  double* v;

  KOKKOS_FUNCTION float x(int i) const { return z[i]; }
  KOKKOS_FUNCTION void use(int i, float /*z_i*/, double flow) const { v[i] = flow; }
};

enum Product { zr, zv, zq, rr, products };

KOKKOS_INLINE_FUNCTION void add_products(double z, double r, double v, double q,
                                         Sums<products>& sums) {
  sums[zr] += z * r;
  sums[zv] += z * v;
  sums[zq] += z * q;
  sums[rr] += r * r;
}

struct InnerProducts {
  const float* z;
  Vectors cg;

  KOKKOS_FUNCTION void operator()(int i, Sums<products>& sums) const {
    add_products(z[i], cg.r[i], cg.v[i], cg.q[i], sums);
  }
};

/// Both in one pass.
template <class Rows>
struct MultiplyAndSum {
  Outflow<double, Rows> outflow;
  Multiply product;
  Vectors cg;

  KOKKOS_FUNCTION void operator()(int i, Sums<products>& sums) const {
    const float z = product.x(i);
    const double r = cg.r[i];
    const double q = cg.q[i];
    const double v = cg.v[i] = outflow(product, i, z);
    add_products(z, r, v, q, sums);
  }
};

/// Also gives the next cycle its right-hand side, `unit` times r.
void advance(const Level& level, const Vectors& cg, double alpha, double beta, double scale,
             double unit) {
  const float* z = level.z.data();
  const float* D = level.diagonal.data();
  float* y = level.y.data();
  const bool restart = beta == 0;
  const double step = alpha * scale;
  for_each(
      "multigrid::advance", level.A.nodes, KOKKOS_LAMBDA(int i) {
        const double p = z[i] + (restart ? 0 : beta * cg.p[i]);
        const double q = cg.v[i] + (restart ? 0 : beta * cg.q[i]);
        const double x = cg.x[i] + step * p;
        const double r = cg.r[i] - alpha * q;
        y[i] = static_cast<float>(unit * r) / D[i];
        cg.p[i] = p;
        cg.q[i] = q;
        cg.x[i] = x;
        cg.r[i] = r;
      });
}

void start(const Level& level, const Vectors& cg, const double* b, double unit) {
  const float* D = level.diagonal.data();
  float* y = level.y.data();
  for_each(
      "multigrid::start", level.A.nodes, KOKKOS_LAMBDA(int i) {
        const double r = b[i];
        y[i] = static_cast<float>(unit * r) / D[i];
        cg.q[i] = cg.x[i] = 0;
        cg.r[i] = r;
      });
}

Sums<products> multiply(const Level& level, const Vectors& cg, Arena& arena) {
  const Network& A = level.A;
  const Multiply product{level.z.data(), cg.v};
  Sums<products> sums;
  if constexpr (config::has_gpu) {
    flow_across(A.border, product);
    sums = with_rows(A.edges, [&](auto rows) {
      return sum_over<products>("multigrid::multiply", A.nodes, arena,
                                MultiplyAndSum<decltype(rows)>{{rows, A}, product, cg});
    });
  } else {
    // The sums would keep the product from being vectorised.
    run<double>("multigrid::multiply", A, product);
    sums = sum_over<products>("multigrid::inner_products", A.nodes, arena,
                              InnerProducts{product.z, cg});
  }
  MPI_Allreduce(MPI_IN_PLACE, sums.values, products, MPI_DOUBLE, MPI_SUM,
                level.A.distribution().comm);
  return sums;
}

}  // namespace kernels

Attempt fused_cg(Multigrid& M, const ConstVector& b, const Vector& x, Stop stop) {
  using namespace kernels;
  constexpr double gain_between_corrections = 1e-4;
  constexpr int patience = 40;  // Iterations in which the residual must halve.

  const Matrix& A = M.matrix();
  const Level& finest = M.finest();
  const auto work = [&] { return M.arena().take<double>(b.size()); };
  const std::array vectors{work(), work(), work(), work()};
  const auto& [r, p, q, v] = vectors;
  const Vectors cg{x.data(), r.data(), p.data(), q.data(), v.data()};

  const double b_norm = norm(A.comm(), b);
  const double target = stop.tolerance * b_norm;
  start(finest, cg, b.data(), 1 / b_norm);
  double pq = 0;
  double previous = b_norm;
  double next_correction = gain_between_corrections * b_norm;
  bool corrected = false;
  double best = b_norm;
  for (int k = 0, best_at = 0; k < stop.max_iterations; ++k) {
    M.cycle();
    const Sums<products> dot = multiply(finest, cg, M.arena());
    const double r_norm = std::sqrt(dot[rr]);
    if (r_norm <= target) return {k, r_norm / b_norm};
    if (r_norm < best / 2) std::tie(best, best_at) = std::pair(r_norm, k);

    // A residual that grew by its correction has little to do with the last direction.
    const bool restart = k == 0 || (corrected && r_norm > 2 * previous);
    const double beta = restart ? 0 : -dot[zq] / pq;
    pq = dot[zv] + beta * dot[zq];
    const double alpha = dot[zr] / pq;
    if (!(alpha > 0 && std::isfinite(alpha)) || k > best_at + patience)
      return {k, r_norm / b_norm, true};
    advance(finest, cg, alpha, beta, M.scale(), 1 / b_norm);

    // The norm of the new r comes with the next product, but the last cycle is worth saving.
    const double expected = r_norm * r_norm / std::exchange(previous, r_norm);
    const double reached = expected < 2 * target ? norm(A.comm(), r) : HUGE_VAL;
    if (reached <= target) return {k + 1, reached / b_norm};
    corrected = expected < next_correction && expected > 10 * target;
    if (corrected) {
      residual(A, x, b, r);
      set_right_side(finest, 1 / b_norm, r);
      next_correction *= gain_between_corrections;
    }
  }
  return {stop.max_iterations, norm(A.comm(), r) / b_norm};
}

}  // namespace flow3d::multigrid
