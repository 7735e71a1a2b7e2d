// Notay's flexible CG on the finest level's own matrix and vectors. Only x and the sums are in
// double precision: the residual is the cycle's right-hand side y = D^-1 r. It drifts from the true
// one by rounding, so after about four digits it is recomputed from the CSR matrix.
//
// The step lengths stay on the device, and the host waits only when it looks at the residual. Apart
// from the cycle, an iteration on a symmetric stencil moves 64 bytes a row.

#include <algorithm>

#include "solvers/multigrid/multigrid.hpp"
#include "solvers/multigrid/sweeps.hpp"

namespace flow3d::multigrid {
namespace kernels {

/// The directions that are kept, and then added to x in one pass.
constexpr int kept = 4;

struct CgScalars {
  double zr, pq;
  float beta;
  Fixed<float, kept> alpha;  ///< For each direction.
  bool broke_down;
};

/// q = A p
struct Multiply : Stored {
  View<float> result;

  KOKKOS_FUNCTION static Formula formula(int /*i*/, float /*p_i*/) { return {0, 1}; }
};

/// z . r and z . q
struct AddProductsWithZ {
  View<const float> y, D, q;

  KOKKOS_FUNCTION void operator()(int i, double z_i, Sums<2>& sums) const {
    sums[0] += z_i * (D(i) * y(i));
    sums[1] += z_i * q(i);
  }
};

/// The steps of CG. All are collective.
class Cg {
 public:
  Cg(const Level& finest, const Vector& x, Arena& arena)
      : level_(finest),
        A_(finest.A),
        arena_(arena),
        x_(x),
        q_(arena.take<float>("cg::q", x.size())),
        scalars_(arena.take<CgScalars>("cg::scalars", 1)) {
    for (Array<float>& p : p_) p = arena.take<float>("cg::p", x.size());
  }

  /// Takes a residual of this norm, and scales it to 1. `scale` is that of the level's matrix.
  void take_residual(const ConstVector& residual, double norm, double scale, bool restart) {
    const auto q = view(q_);
    set_right_side(level_, 1 / norm, residual);
    if (restart)
      simd_for(
          "cg::restart", A_.space, A_.nodes, KOKKOS_LAMBDA(int i) { q(i) = 0; });
    r_unit_ = norm;
    x_unit_ = norm * scale;
    restarted_ = restart;
  }

  AddProductsWithZ products_with_z() const {
    return {view(level_.y), view(level_.diagonal), view(q_)};
  }

  /// p = z + beta p, where beta = -(z . q) / (p . q) makes it conjugate to the last. Moves 12
  /// bytes.
  void choose_direction(const Array<Sums<2>>& products) {
    const auto scalars = view(scalars_);
    const bool restart = std::exchange(restarted_, false);
    use_total(
        "cg::beta", A_.space, comm(), products, KOKKOS_LAMBDA(const Sums<2>& total) {
          CgScalars& s = scalars(0);
          s.zr = total[0];
          s.broke_down = !restart && s.broke_down;
          s.beta = restart || s.broke_down ? 0 : static_cast<float>(-total[1] / s.pq);
        });
    const auto z = view(level_.z);
    const auto last = view(restart ? level_.z : p_[slot_]);
    slot_ = (slot_ + 1) % kept;
    const auto p = view(p_[slot_]);
    simd_for(
        "cg::direction", A_.space, A_.nodes,
        KOKKOS_LAMBDA(int i) { p(i) = z(i) + scalars(0).beta * last(i); });
  }

  /// q = A p and alpha = (z . r) / (p . q). Moves 8 bytes, and the matrix.
  void choose_step() {
    const auto p = view(p_[slot_]);
    const Array<Sums<1>> pq = sweep_and_sum<1, double>(
        "cg::multiply", A_, Multiply{{p}, view(q_)}, arena_,
        KOKKOS_LAMBDA(int i, double q_i, Sums<1>& sum) { sum[0] += q_i * p(i); });
    const auto scalars = view(scalars_);
    const int slot = slot_;
    use_total(
        "cg::alpha", A_.space, comm(), pq, KOKKOS_LAMBDA(const Sums<1>& total) {
          CgScalars& s = scalars(0);
          const auto alpha = static_cast<float>(s.zr / total[0]);
          s.pq = total[0];
          s.broke_down = s.broke_down || !(alpha > 0 && std::isfinite(alpha));
          s.alpha[slot] = s.broke_down ? 0 : alpha;
        });
  }

  /// r -= alpha q. Moves 16 bytes.
  void take_step() {
    const auto scalars = view(scalars_);
    const auto q = view(q_);
    const auto D = view(level_.diagonal);
    const auto y = view(level_.y);
    const int slot = slot_;
    squares_ = sum_by_tiles<1>(
        "cg::step", A_.space, A_.nodes, arena_, KOKKOS_LAMBDA(int i, Sums<1>& sum) {
          const float D_i = D(i);
          const float y_i = y(i) - scalars(0).alpha[slot] * q(i) / D_i;
          const double r_i = D_i * y_i;
          y(i) = y_i;
          sum[0] += r_i * r_i;
        });
    if (++pending_ == kept) update_solution();
  }

  /// x += alpha p, for the steps since the last call. Moves 16 bytes, and 4 for each step.
  void update_solution() {
    if (pending_ == 0) return;
    const auto scalars = view(scalars_);
    const auto x = view(x_);
    Fixed<View<const float>, kept> p;
    Fixed<int, kept> slots{};
    for (int k = 0; k < kept; ++k) {
      slots[k] = (slot_ + kept - std::min(k, pending_ - 1)) % kept;
      p[k] = view(p_[slots[k]]);
    }
    const int steps = std::exchange(pending_, 0);
    const double unit = x_unit_;
    simd_for(
        "cg::update_solution", A_.space, A_.nodes, KOKKOS_LAMBDA(int i) {
          double sum = 0;
          for (int k = 0; k < kept; ++k) {
            // A direction that ended in a breakdown may not be finite.
            const float alpha = scalars(0).alpha[slots[k]];
            const float p_i = p[k](i);
            sum += static_cast<double>(alpha) * (k < steps && alpha > 0 ? p_i : 0);
          }
          x(i) += unit * sum;
        });
  }

  /// |r| by the recurrence, and whether a step has failed since the last restart.
  std::pair<double, bool> look() const {
    const auto squares = view(squares_);
    const auto scalars = view(scalars_);
    Sums<2> total;
    device::parallel_reduce(
        "cg::look", range(A_.space, squares_.size()),
        KOKKOS_LAMBDA(int t, Sums<2>& sums) {
          sums[0] += squares(t)[0];
          sums[1] += scalars(0).broke_down ? 1 : 0;
        },
        total);
    MPI_Allreduce(MPI_IN_PLACE, total.values, 2, MPI_DOUBLE, MPI_SUM, comm());
    return {r_unit_ * std::sqrt(total[0]), total[1] > 0};
  }

 private:
  MPI_Comm comm() const { return A_.distribution().comm; }

  const Level& level_;
  const LevelMatrix& A_;
  Arena& arena_;
  Vector x_;
  std::array<Array<float>, kept> p_;
  Array<float> q_;
  Array<CgScalars> scalars_;
  Array<Sums<1>> squares_;  ///< Of r, by tiles.
  int slot_ = 0;            ///< Of the newest direction.
  int pending_ = 0;         ///< The steps that x has yet to take.
  double r_unit_ = 1, x_unit_ = 1;
  bool restarted_ = true;
};

}  // namespace kernels

namespace {

/// The iterations that will hardly gain more than this factor, given what the last ones gained
/// each.
int iterations_before(double factor, double rate) {
  constexpr double usual_rate = 0.25;
  constexpr double most = 4;
  return static_cast<int>(
      std::clamp(std::log(factor) / std::log(std::min(rate, usual_rate)), 1.0, most));
}

}  // namespace

std::optional<KrylovResult> Multigrid::solve_fused(Method method, const ConstVector& b,
                                                   const Vector& x, const StoppingCriterion& stop) {
  using namespace kernels;
  constexpr double gain_between_corrections = 3e-4;
  constexpr int longest_stall = 40;  // Iterations in which the residual must halve.
  if (method != Method::cg) return std::nullopt;
  assert(status_ == SetupStatus::ready);

  const Level& finest = levels_.front();
  Cg cg(finest, x, arena_);
  const auto precondition = [&] {
    begin_cycle();
    if (finest.role != Role::finest) {
      return sum_with<2>("cg::products", A_.space, view(finest.z.slice(0, x.size())), arena_,
                         cg.products_with_z());
    }
    return sweep_and_sum<2, float>("multigrid::postsmooth", finest.A, last_sweep(finest, sweeps()),
                                   arena_, cg.products_with_z());
  };

  const double b_norm = norm(A_.space, A_.comm(), b);
  fill(A_.space, x, 0);
  cg.take_residual(b, b_norm, scale_, true);
  KrylovResult result;
  Progress progress(stop);
  double next_correction = gain_between_corrections;
  double best = 1;
  for (int batch = 1, best_at = 0; result.iterations < stop.max_iterations;) {
    batch = stop.callback ? 1 : std::min(batch, stop.max_iterations - result.iterations);
    for (int k = 0; k < batch; ++k, ++result.iterations) {
      cg.choose_direction(precondition());
      cg.choose_step();
      cg.take_step();
    }
    const auto [r_norm, failed] = cg.look();
    const double rate = std::pow(r_norm / b_norm / result.estimate, 1.0 / batch);
    result.estimate = r_norm / b_norm;
    if (progress.is_over(result)) break;
    if (result.estimate < best / 2)
      std::tie(best, best_at) = std::pair(result.estimate, result.iterations);
    result.broke_down =
        failed || !std::isfinite(r_norm) || result.iterations > best_at + longest_stall;
    if (result.broke_down) break;

    if (result.estimate < next_correction && result.estimate > 10 * stop.tolerance) {
      const Vector r = arena_.take<double>("cg::r", b.size());
      cg.update_solution();
      residual(A_, x, b, r);
      const double true_norm = norm(A_.space, A_.comm(), r);
      result.estimate = true_norm / b_norm;
      next_correction = gain_between_corrections * result.estimate;
      if (result.estimate <= stop.tolerance) break;
      // A residual is no longer orthogonal to the last direction if it grew by its correction, or
      // is mostly the rounding error of a nearly exact step.
      cg.take_residual(r, true_norm, scale_, true_norm > 2 * r_norm || rate < 0.01);
    }
    batch =
        iterations_before(std::max(stop.tolerance, next_correction / 10) / result.estimate, rate);
  }
  cg.update_solution();
  return result;
}

}  // namespace flow3d::multigrid
