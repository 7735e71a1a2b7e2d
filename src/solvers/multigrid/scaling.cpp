#include "solvers/multigrid/scaling.hpp"

#include "runtime/sums.hpp"
#include "sparse/mirrors.hpp"

namespace flow3d::multigrid {
namespace kernels {

KOKKOS_INLINE_FUNCTION bool have_one_sign(double a, double b) {
  return (a < 0 && b < 0) || (a > 0 && b > 0);
}

/// B = diag(u) A diag(v), on the same pattern. A row that sums to 0 but for the error in u and v is
/// made to do so exactly, or else a closed region would leak. Collective.
void scale(const Matrix& matrix, const ConstVector& left, const ConstVector& right,
           const Matrix& scaled) {
  constexpr double negligible_sum = 1e-12;
  const CsrView A(matrix);
  const auto u = view(left);
  const auto v = view(matrix.halo->extend(matrix.space, right));
  const auto B = view(scaled.values);
  device::parallel_for(
      "scaling::scale", range(matrix.space, A.rows), KOKKOS_LAMBDA(int i) {
        double sum = 0;
        for (int k = A.begin(i); k < A.end(i); ++k) {
          B(k) = u(i) * v(A.columns(k)) * A.values(k);
          sum += B(k);
        }
        double& diagonal = B(A.find(i, i));
        if (std::fabs(sum) < negligible_sum * diagonal) diagonal -= sum;
      });
}

/// The normal equations L phi = f for phi_i - phi_j = log(a_ji / a_ij), by least squares. L is the
/// Laplacian of the edges on which both have one sign.
void pose_ratios(const Matrix& matrix, const Mirrors& mirrors, const Matrix& laplacian,
                 const Vector& right_side) {
  const MirroredRows A(matrix, mirrors);
  const auto f = view(right_side);
  const auto L = view(laplacian.values);
  device::parallel_for(
      "scaling::pose_ratios", range(matrix.space, A.rows), KOKKOS_LAMBDA(int i) {
        double edges = 0;
        double sum = 0;
        A.for_each_entry(i, [&](int k, Mirror mirror) {
          const bool counts = A.columns(k) != i && have_one_sign(A.values(k), mirror.value);
          L(k) = counts ? -1 : 0;
          edges += counts ? 1 : 0;
          if (counts) sum += std::log(mirror.value / A.values(k));
        });
        L(A.find(i, i)) = at_least(edges, 1.0);
        f(i) = sum;
      });
}

/// Means over all rows.
struct Imbalance {
  double asymmetry;      ///< sum_j |a_ij - a_ji| / sum_j |a_ij + a_ji|, off the diagonal.
  double rows, columns;  ///< How far the sum is below 0, as a share of a_ii, and at most 1.
};

/// Collective.
Imbalance measure(const Matrix& matrix, const Mirrors& mirrors, Arena& arena) {
  const MirroredRows A(matrix, mirrors);
  const Sums<3> sums = sum_over_ranks<3>(
      "scaling::measure", matrix.space, matrix.comm(), A.rows, arena,
      KOKKOS_LAMBDA(int i, Sums<3>& shares) {
        Fixed<double, 2> sum{};  // Of the row and of the column.
        double difference = 0;
        double total = 0;
        A.for_each_entry(i, [&](int k, Mirror mirror) {
          sum[0] += A.values(k);
          sum[1] += mirror.value;
          if (A.columns(k) == i || !have_one_sign(A.values(k), mirror.value)) return;
          difference += std::fabs(A.values(k) - mirror.value);
          total += std::fabs(A.values(k) + mirror.value);
        });
        shares[0] += total > 0 ? difference / total : 0;
        for (int side = 0; side < 2; ++side)
          shares[1 + side] += std::fmin(at_least(-sum[side] / A.values(A.find(i, i)), 0.0), 1.0);
      });
  const auto rows = static_cast<double>(matrix.rows.total());
  return {sums[0] / rows, sums[1] / rows, sums[2] / rows};
}

/// y = exp(factor x)
void exponential(const Space& space, double factor, const ConstVector& exponents,
                 const Vector& result) {
  const auto x = view(exponents);
  const auto y = view(result);
  device::parallel_for(
      "scaling::exponential", range(space, x.size()),
      KOKKOS_LAMBDA(int i) { y(i) = std::exp(factor * x(i)); });
}

/// x = log(x)
void logarithm(const Space& space, const Vector& values) {
  const auto x = view(values);
  device::parallel_for(
      "scaling::logarithm", range(space, x.size()),
      KOKKOS_LAMBDA(int i) { x(i) = std::log(x(i)); });
}

/// w = max(w, share * floor)
void bound_below(const Space& space, const Vector& values, double share,
                 const ConstVector& floors) {
  const auto w = view(values);
  const auto floor = view(floors);
  device::parallel_for(
      "scaling::bound_below", range(space, w.size()),
      KOKKOS_LAMBDA(int i) { w(i) = at_least(w(i), share * floor(i)); });
}

}  // namespace kernels

namespace {

using namespace kernels;

Matrix on_pattern_of(const Matrix& A, const std::string& label) {
  return {A.rows, A.halo, A.offsets, A.columns, Vector(label, A.values.size()), A.space};
}

/// M^-1 = diag(v) C diag(u), where C is a cycle for B = diag(u) A diag(v).
class ScaledMultigrid final : public Preconditioner {
 public:
  ScaledMultigrid(const Matrix& A, Scaling scaling, const Options& options)
      : A_(A),
        B_(on_pattern_of(A, "scaling::matrix")),
        scaling_(scaling),
        u_("scaling::u", A.rows.owned()),
        v_("scaling::v", A.rows.owned()),
        cycle_(B_, options) {}

  void setup() override { take_values(&Multigrid::setup); }
  void refresh() override { take_values(&Multigrid::refresh); }

  void apply(const ConstVector& r, const Vector& z) override {
    scale_by(A_.space, 1, u_, r, 0, z);
    cycle_.apply(z, z);
    scale_by(A_.space, 1, v_, z, 0, z);
  }

  /// CG on B, which converges at higher contrasts than BiCGStab on A does.
  std::optional<KrylovResult> solve_fused(Method method, const ConstVector& b, const Vector& x,
                                          const StoppingCriterion& stop) override {
    if (method != Method::cg && !(is_symmetric_ && scaling_.allows_cg)) return std::nullopt;
    const Vector scaled_b = vector();
    scale_by(A_.space, 1, u_, b, 0, scaled_b);
    const std::optional<KrylovResult> result = cycle_.solve_fused(Method::cg, scaled_b, x, stop);
    scale_by(A_.space, 1, v_, x, 0, x);
    return result;
  }

  std::string unsupported_reason() const override { return cycle_.unsupported_reason(); }
  std::vector<LevelSize> levels() const override { return cycle_.levels(); }
  bool is_linear() const override { return false; }

 private:
  Vector vector() { return arena_.take<double>("scaling::work", u_.size()); }

  void take_values(void (Multigrid::*build)()) {
    constexpr double rough_deficit = 0.01;
    constexpr double asymmetry_for_cg = 1e-10;
    const device::Region region("multigrid::scaling");
    const std::optional<Imbalance> left = symmetrise();
    is_symmetric_ = left && left->asymmetry < asymmetry_for_cg;
    const bool on_both_sides = left && scaling_.rows && scaling_.columns;
    if (on_both_sides && left->rows > rough_deficit) scale_both_sides(relaxed_by_chebyshev());
    (cycle_.*build)();
    if (on_both_sides) correct_by_cycles();
  }

  /// Removes the smooth part of what is left, as in an inverse iteration: w = 1 - C (s - q d),
  /// where B has the row sums s and the diagonal d. It goes on while the Rayleigh quotient q of the
  /// constants falls fast, which is three times for rough rock and twenty for thin layers.
  void correct_by_cycles() {
    constexpr int most_corrections = 24;
    constexpr int between_setups = 6;
    const Vector ones = vector();
    const Vector d = vector();
    const Vector w = vector();
    fill(A_.space, ones, 1);
    double last = HUGE_VAL;
    for (int k = 1; k <= most_corrections && cycle_.unsupported_reason().empty(); ++k) {
      multiply(B_, ones, w);
      diagonal(B_, d);
      const double q = sum(A_.space, A_.comm(), w) / sum(A_.space, A_.comm(), d);
      if (!(q > 1e-10 && q < 0.78 * std::exchange(last, q))) return;
      axpby(A_.space, -q, d, 1, w);
      cycle_.apply(w, w);
      axpby(A_.space, 1, ones, -1, w);
      bound_below(A_.space, w, 0.3, ones);
      relax(w, inverse_l1_norms());
      scale_both_sides(w);
      k % between_setups == 0 ? cycle_.setup() : cycle_.refresh();
    }
  }

  /// Sets u / v so that B is nearly symmetric, and returns what imbalance is left. Convection has
  /// no such scaling, or one that overflows. Then B is A, divided by its diagonal if that helps.
  std::optional<Imbalance> symmetrise() {
    constexpr double least_asymmetry = 1e-6;
    const Mirrors mirrors = find_mirrors(A_, arena_);
    const Imbalance before = measure(A_, mirrors, arena_);
    const bool is_symmetric = before.asymmetry < least_asymmetry;
    if (!is_symmetric) {
      // Scaled rows show in the sums of the columns, and the other way round.
      const double in_rows = before.columns > 4 * before.rows   ? 1
                             : before.rows > 4 * before.columns ? 0
                                                                : 0.5;
      if (const std::optional<Imbalance> after = fit_ratio(mirrors, before, in_rows)) return after;
      const Vector d = vector();
      diagonal(A_, d);
      logarithm(A_.space, d);
      const Imbalance after = scale_by_powers(d, -in_rows, in_rows - 1);
      if (after.rows + after.columns < (before.rows + before.columns) / 2) return std::nullopt;
    }
    fill(A_.space, u_, 1);
    fill(A_.space, v_, 1);
    copy(A_.space, A_.values, B_.values);
    return is_symmetric ? std::optional(before) : std::nullopt;
  }

  /// u = exp(left phi) and v = exp(right phi)
  Imbalance scale_by_powers(const ConstVector& phi, double left, double right) {
    exponential(A_.space, left, phi, u_);
    exponential(A_.space, right, phi, v_);
    scale(A_, u_, v_, B_);
    return measure(B_, find_mirrors(B_, arena_), arena_);
  }

  /// Fits phi = log(u / v) by a multigrid of its own, and refines it for as long as that gains. An
  /// asymmetry e leaks e times the flow within a conductive body, so a contrast c needs e c << 1.
  std::optional<Imbalance> fit_ratio(const Mirrors& mirrors, Imbalance last, double in_rows) {
    constexpr double widest_span = 46;  // A factor of 1e20.
    constexpr double rounding = 1e-14;
    const Vector f = vector();
    const Vector phi = vector();
    const Vector step = vector();
    if (!ratio_solver_) {
      L_ = on_pattern_of(A_, "scaling::laplacian");
      ratio_solver_.emplace(L_);
    }
    pose_ratios(A_, mirrors, L_, f);
    ratio_solver_->setup();
    if (!ratio_solver_->unsupported_reason().empty()) return std::nullopt;
    for (int pass = 0;; ++pass) {
      if (norm(A_.space, A_.comm(), f) == 0) return pass == 0 ? std::nullopt : std::optional(last);
      // Two cheap passes show whether there is an exact fit.
      ratio_solver_->solve_fused(Method::cg, f, step, {pass < 2 ? 3e-3 : 1e-5, 20});
      axpby(A_.space, 1, step, pass == 0 ? 0 : 1, phi);
      const Extremes range = extremes(A_.space, A_.comm(), phi);
      if (!(range.max - range.min < widest_span)) return std::nullopt;
      fill(A_.space, f, 1);
      axpby(A_.space, -(range.min + range.max) / 2, f, 1, phi);
      const Imbalance now = scale_by_powers(phi, in_rows, in_rows - 1);
      const bool gains = now.asymmetry < std::exchange(last, now).asymmetry / 4;
      if (!gains && pass == 0) return std::nullopt;
      if (!gains || now.asymmetry < rounding) return now;
      pose_ratios(B_, find_mirrors(B_, arena_), L_, f);
    }
  }

  void scale_both_sides(const ConstVector& w) {
    scale_by(A_.space, 1, w, u_, 0, u_);
    scale_by(A_.space, 1, w, v_, 0, v_);
    scale(A_, u_, v_, B_);
  }

  /// 1 / sum_j |b_ij|
  Vector inverse_l1_norms() {
    Vector inverse = vector();
    absolute_row_sums(B_, inverse);
    invert(A_.space, inverse);
    return inverse;
  }

  /// A few sweeps of l1-Jacobi on B w = 0, which keep w positive.
  void relax(const Vector& w, const ConstVector& inverse) {
    const Vector Bw = vector();
    const Vector first = vector();
    copy(A_.space, w, first);
    for (int sweep = 0; sweep < 4; ++sweep) {
      multiply(B_, w, Bw);
      scale_by(A_.space, -over_relaxation, inverse, Bw, 1, w);
      bound_below(A_.space, w, 0.1, first);
    }
  }

  /// A positive w with B w near 0, by Chebyshev's polynomials of the fourth kind.
  Vector relaxed_by_chebyshev() {
    constexpr int degree = 20;
    const Vector inverse = inverse_l1_norms();
    Vector w = vector();
    fill(A_.space, w, 1);
    relax(w, inverse);
    const Vector first = vector();
    const Vector step = vector();
    const Vector Bw = vector();
    copy(A_.space, w, first);
    for (int pass = 0; pass < 2; ++pass) {
      for (int k = 1; k <= degree; ++k) {
        multiply(B_, w, Bw);
        scale_by(A_.space, -(8.0 * k - 4) / (2 * k + 1), inverse, Bw,
                 k == 1 ? 0 : (2.0 * k - 3) / (2 * k + 1), step);
        axpby(A_.space, 1, step, 1, w);
      }
      bound_below(A_.space, w, 1e-3, first);
      relax(w, inverse);
    }
    return w;
  }

  Matrix A_, B_, L_;
  Scaling scaling_;
  bool is_symmetric_ = false;  ///< Whether B is.
  Arena arena_;
  Vector u_, v_;
  Multigrid cycle_;
  std::optional<Multigrid> ratio_solver_;  ///< It is kept for its memory.
};

}  // namespace

std::unique_ptr<Preconditioner> make_multigrid(const Matrix& A, Scaling scaling,
                                               const Options& options) {
  if (!scaling.any()) return std::make_unique<Multigrid>(A, options);
  return std::make_unique<ScaledMultigrid>(A, scaling, options);
}

}  // namespace flow3d::multigrid
