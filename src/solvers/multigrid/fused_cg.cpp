// Notay's flexible CG, arranged as by Chronopoulos and Gear: A multiplies z = M^-1 r, and q = A p
// follows by the same recurrence as p. An iteration is then one cycle, two passes over the vectors,
// and one reduction.
//
// The product is the finest level's, summed in double precision. It reads a fifth of CSR's bytes,
// but its terms are rounded, so now and then r is recomputed from the matrix itself.

#include <tuple>
#include <utility>

#include "solvers/multigrid/multigrid.hpp"
#include "solvers/multigrid/product.hpp"

namespace flow3d::multigrid {
namespace kernels {

/// CG's vectors, and the finest level's.
struct CgVectors {
  View<double> x, r, p, q, v;
  View<const float> z, D;
  View<float> y;
};

/// v = A z
struct Multiply {
  View<const float> z;
  View<double> v;

  KOKKOS_FUNCTION float x(int i) const { return z(i); }
  KOKKOS_FUNCTION void use(int i, float /*z_i*/, double Az_i) const { v(i) = Az_i; }
};

enum Product { zr, zv, zq, rr, products };

KOKKOS_INLINE_FUNCTION void add_products(double z, double r, double v, double q,
                                         Sums<products>& sums) {
  sums[zr] += z * r;
  sums[zv] += z * v;
  sums[zq] += z * q;
  sums[rr] += r * r;
}

/// v = A z and the four inner products, in one pass. Moves 28 bytes a row, and the matrix.
template <class Rows>
Sums<products> multiply_and_sum(const Rows& rows, const LevelMatrix& A, const CgVectors& cg,
                                Arena& arena) {
  const Multiply field{cg.z, cg.v};
  const RowProduct<double, Rows> product(rows, A);
  multiply_border(A, field);
  return sum_over<products>(
      "multigrid::multiply", A.space, A.nodes, arena, KOKKOS_LAMBDA(int i, Sums<products>& sums) {
        const float z = field.x(i);
        const double r = cg.r(i);
        const double q = cg.q(i);
        const double v = cg.v(i) = product(field, i, z);
        add_products(z, r, v, q, sums);
      });
}

/// The same in two passes. On a CPU the sums would keep the product from being vectorised.
Sums<products> multiply_then_sum(const LevelMatrix& A, const CgVectors& cg, Arena& arena) {
  run_sweep<double>("multigrid::multiply", A, Multiply{cg.z, cg.v});
  return sum_over<products>(
      "multigrid::inner_products", A.space, A.nodes, arena,
      KOKKOS_LAMBDA(int i, Sums<products>& sums) {
        add_products(cg.z(i), cg.r(i), cg.v(i), cg.q(i), sums);
      });
}

Sums<products> multiply(const LevelMatrix& A, const CgVectors& cg, Arena& arena) {
  const auto fused = [&](const auto& rows) { return multiply_and_sum(rows, A, cg, arena); };
  Sums<products> sums =
      A.space.gpu_kernels ? with_rows(A.edges, fused) : multiply_then_sum(A, cg, arena);
  MPI_Allreduce(MPI_IN_PLACE, sums.values, products, MPI_DOUBLE, MPI_SUM, A.distribution().comm);
  return sums;
}

/// x = 0 and r = b. The first cycle gets the right-hand side `unit` times r.
void start(const LevelMatrix& A, const CgVectors& cg, const ConstVector& right_side, double unit) {
  const auto b = view(right_side);
  device::parallel_for(
      "multigrid::start", range(A.space, A.nodes), KOKKOS_LAMBDA(int i) {
        const double r = b(i);
        cg.y(i) = static_cast<float>(unit * r) / cg.D(i);
        cg.q(i) = cg.x(i) = 0;
        cg.r(i) = r;
      });
}

/// p = z + beta p, q = v + beta q, x += alpha scale p, r -= alpha q, and the next cycle's
/// right-hand side. Moves 84 bytes a row.
void advance(const LevelMatrix& A, const CgVectors& cg, double alpha, double beta, double scale,
             double unit) {
  const bool restart = beta == 0;
  const double step = alpha * scale;
  device::parallel_for(
      "multigrid::advance", range(A.space, A.nodes), KOKKOS_LAMBDA(int i) {
        const double p = cg.z(i) + (restart ? 0 : beta * cg.p(i));
        const double q = cg.v(i) + (restart ? 0 : beta * cg.q(i));
        const double x = cg.x(i) + step * p;
        const double r = cg.r(i) - alpha * q;
        cg.y(i) = static_cast<float>(unit * r) / cg.D(i);
        cg.p(i) = p;
        cg.q(i) = q;
        cg.x(i) = x;
        cg.r(i) = r;
      });
}

}  // namespace kernels

std::optional<KrylovResult> Multigrid::solve_fused(Method method, const ConstVector& b,
                                                   const Vector& x, StoppingCriterion stop) {
  using namespace kernels;
  constexpr double gain_between_corrections = 1e-4;
  constexpr int patience = 40;  // Iterations in which the residual must halve.
  if (method != Method::cg) return std::nullopt;
  assert(status_ == SetupStatus::ready);

  const Level& finest = levels_.front();
  const Vector r = arena_.take<double>("cg::r", b.size());
  const Vector p = arena_.take<double>("cg::p", b.size());
  const Vector q = arena_.take<double>("cg::q", b.size());
  const Vector v = arena_.take<double>("cg::v", b.size());
  const CgVectors cg{
      view(x),       view(r), view(p), view(q), view(v), view(finest.z), view(finest.diagonal),
      view(finest.y)};

  const double b_norm = norm(A_.space, A_.comm(), b);
  const double target = stop.tolerance * b_norm;
  start(finest.A, cg, b, 1 / b_norm);
  double pq = 0;
  double previous = b_norm;
  double next_correction = gain_between_corrections * b_norm;
  bool corrected = false;
  double best = b_norm;
  for (int k = 0, best_at = 0; k < stop.max_iterations; ++k) {
    cycle(0);
    const Sums<products> dot = multiply(finest.A, cg, arena_);
    const double r_norm = std::sqrt(dot[rr]);
    if (r_norm <= target) return KrylovResult{k, r_norm / b_norm};
    if (r_norm < best / 2) std::tie(best, best_at) = std::pair(r_norm, k);

    // A residual that grew by its correction has little to do with the last direction.
    const bool restart = k == 0 || (corrected && r_norm > 2 * previous);
    const double beta = restart ? 0 : -dot[zq] / pq;
    pq = dot[zv] + beta * dot[zq];
    const double alpha = dot[zr] / pq;
    if (!(alpha > 0 && std::isfinite(alpha)) || k > best_at + patience)
      return KrylovResult{k, r_norm / b_norm, true};
    advance(finest.A, cg, alpha, beta, scale_, 1 / b_norm);

    // The norm of the new r comes with the next product, but the last cycle is worth saving.
    const double expected = r_norm * r_norm / std::exchange(previous, r_norm);
    const double reached = expected < 2 * target ? norm(A_.space, A_.comm(), r) : HUGE_VAL;
    if (reached <= target) return KrylovResult{k + 1, reached / b_norm};
    corrected = expected < next_correction && expected > 10 * target;
    if (corrected) {
      residual(A_, x, b, r);
      set_right_side(finest, 1 / b_norm, r);
      next_correction *= gain_between_corrections;
    }
  }
  return KrylovResult{stop.max_iterations, norm(A_.space, A_.comm(), r) / b_norm};
}

}  // namespace flow3d::multigrid
