// Preconditioners that are polynomials in D^-1 A, where D is the diagonal of A.

#include "solvers/preconditioner.hpp"

namespace flow3d {
namespace {

class Identity final : public Preconditioner {
 public:
  explicit Identity(const Matrix& A) : space_(A.space) {}

  void setup() override {}
  void apply(const ConstVector& r, const Vector& z) override { copy(space_, r, z); }

 private:
  Space space_;
};

class Jacobi final : public Preconditioner {
 public:
  explicit Jacobi(const Matrix& A) : A_(A), inverse_("jacobi::inverse", A.rows.owned()) {}

  void setup() override {
    diagonal(A_, inverse_);
    invert(A_.space, inverse_);
  }

  void apply(const ConstVector& r, const Vector& z) override {
    scale_by(A_.space, 1, inverse_, r, 0, z);
  }

 private:
  Matrix A_;
  Vector inverse_;
};

/// A fixed number of steps of the Chebyshev iteration, from zero, for the upper part of the
/// spectrum of D^-1 A. Gershgorin's bound is never too low, so the result is positive definite
/// wherever A is.
class Chebyshev final : public Preconditioner {
 public:
  explicit Chebyshev(const Matrix& A)
      : A_(A),
        inverse_("chebyshev::inverse", A.rows.owned()),
        residual_("chebyshev::residual", A.rows.owned()),
        direction_("chebyshev::direction", A.rows.owned()) {}

  void setup() override {
    diagonal(A_, inverse_);
    invert(A_.space, inverse_);
    absolute_row_sums(A_, residual_);
    scale_by(A_.space, 1, inverse_, residual_, 0, residual_);
    largest_ = extremes(A_.space, A_.comm(), residual_).magnitude();
  }

  void apply(const ConstVector& b, const Vector& z) override {
    const double smallest = largest_ / spectrum_ratio;
    const double theta = (largest_ + smallest) / 2;
    const double delta = (largest_ - smallest) / 2;
    const Vector& r = residual_;
    const Vector& d = direction_;

    copy(A_.space, b, r);
    scale_by(A_.space, 1 / theta, inverse_, r, 0, d);
    copy(A_.space, d, z);
    double rho = delta / theta;
    for (int k = 1; k < steps; ++k) {
      multiply(-1, A_, d, 1, r);
      const double next_rho = 1 / (2 * theta / delta - rho);
      scale_by(A_.space, 2 * next_rho / delta, inverse_, r, next_rho * rho, d);
      axpby(A_.space, 1, d, 1, z);
      rho = next_rho;
    }
  }

 private:
  static constexpr int steps = 4;
  static constexpr double spectrum_ratio = 30;  ///< Four steps damp this range to under a half.

  Matrix A_;
  Vector inverse_, residual_, direction_;
  double largest_ = 0;
};

}  // namespace

std::unique_ptr<Preconditioner> make_identity(const Matrix& A) {
  return std::make_unique<Identity>(A);
}

std::unique_ptr<Preconditioner> make_jacobi(const Matrix& A) { return std::make_unique<Jacobi>(A); }

std::unique_ptr<Preconditioner> make_chebyshev(const Matrix& A) {
  return std::make_unique<Chebyshev>(A);
}

}  // namespace flow3d
