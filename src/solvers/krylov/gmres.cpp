#include <cmath>
#include <utility>
#include <vector>

#include "solvers/krylov/krylov.hpp"

namespace flow3d {
namespace {

/// A cycle at a slower pace is the last, since the next seldom does better.
constexpr double most_iterations_for_digit = 2000;

/// min |beta e_1 - H y| for a Hessenberg matrix H that grows by columns, by Givens rotations.
class LeastSquares {
 public:
  explicit LeastSquares(double beta) : g_{beta} {}

  int size() const { return static_cast<int>(R_.size()); }
  double residual() const { return std::abs(g_.back()); }

  /// Refuses a column that would make the problem singular, or is not finite.
  bool append(std::vector<double> h) {
    const int j = size();
    for (int i = 0; i < j; ++i) rotate(rotations_[i], h[i], h[i + 1]);
    const double radius = std::hypot(h[j], h[j + 1]);
    if (!std::isnormal(radius)) return false;

    rotations_.push_back({h[j] / radius, h[j + 1] / radius});
    h[j] = radius;
    R_.push_back(std::move(h));
    g_.push_back(0);
    rotate(rotations_[j], g_[j], g_[j + 1]);
    return true;
  }

  std::vector<double> solution() const {
    std::vector<double> y(g_.begin(), g_.end() - 1);
    for (int j = size() - 1; j >= 0; --j) {
      y[j] /= R_[j][j];
      for (int i = 0; i < j; ++i) y[i] -= R_[j][i] * y[j];
    }
    return y;
  }

 private:
  struct Rotation {
    double c, s;
  };

  static void rotate(Rotation G, double& upper, double& lower) {
    const double rotated = G.c * upper + G.s * lower;
    lower = G.c * lower - G.s * upper;
    upper = rotated;
  }

  std::vector<std::vector<double>> R_;  ///< By columns.
  std::vector<Rotation> rotations_;
  std::vector<double> g_;
};

bool is_flexible(GmresOptions options, const Preconditioner& M) {
  return options.flexible || !M.is_linear();
}

}  // namespace

// Preconditioned on the right, with modified Gram-Schmidt.
KrylovResult gmres(const Matrix& A, Preconditioner& M, const ConstVector& b, const Vector& x,
                   const StoppingCriterion& stop, Workspace& work, GmresOptions options) {
  const Space& space = A.space;
  MPI_Comm comm = A.comm();
  const bool flexible = is_flexible(options, M);
  const Vector& w = work[0];
  const auto V = [&](int j) { return work[2 * j + 1]; };
  const auto Z = [&](int j) { return work[flexible ? 2 * j + 2 : 2]; };
  const double b_norm = norm(space, comm, b);
  const double target = stop.tolerance * b_norm;
  // Against V_0 to V_j. The column has room for the norm of what is left of w.
  const auto orthogonalise = [&](int j) {
    std::vector<double> h(j + 2);
    for (int i = 0; i <= j; ++i) {
      h[i] = dot(space, comm, V(i), w);
      axpby(space, -h[i], V(i), 1, w);
    }
    return h;
  };
  const auto finished = [&](const LeastSquares& fit, const KrylovResult& result) {
    return fit.residual() <= target || result.iterations >= stop.max_iterations ||
           result.broke_down || result.too_slow || result.stopped;
  };
  Progress progress(stop);

  fill(space, x, 0);
  copy(space, b, w);
  for (KrylovResult result;; residual(A, x, b, w)) {
    double w_norm = norm(space, comm, w);
    LeastSquares fit(w_norm);
    const double previous = result.estimate;
    for (int j = 0; j < options.restart && !finished(fit, result); ++j) {
      axpby(space, 1 / w_norm, w, 0, V(j));
      M.apply(V(j), Z(j));
      multiply(A, Z(j), w);
      std::vector<double> h = orthogonalise(j);
      h[j + 1] = w_norm = norm(space, comm, w);
      result.broke_down = !fit.append(std::move(h));
      ++result.iterations;
      result.estimate = fit.residual() / b_norm;
      progress.is_over(result);
    }

    // x += Z y, which for a fixed M is M^-1 V y.
    const std::vector<double> y = fit.solution();
    if (flexible) {
      for (int j = 0; j < fit.size(); ++j) axpby(space, y[j], Z(j), 1, x);
    } else if (fit.size() > 0) {
      for (int j = 0; j < fit.size(); ++j) axpby(space, y[j], V(j), j == 0 ? 0 : 1, w);
      M.apply(w, Z(0));
      axpby(space, 1, Z(0), 1, x);
    }
    result.estimate = fit.residual() / b_norm;
    const double digits = std::log10(previous / result.estimate);
    if (finished(fit, result) || digits * most_iterations_for_digit < fit.size()) return result;
  }
}

}  // namespace flow3d
