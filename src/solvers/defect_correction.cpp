// CG for a matrix A that is nearly symmetric: a few loose solves with a symmetric S close to A,
// combined by flexible GMRES on A itself. Newton thereby gets the same updates from CG as from any
// other method, and so takes the same iterations and the same time steps.

#include <cmath>

#include "solvers/krylov/krylov.hpp"

namespace flow3d {
namespace {

/// Solving with S more exactly than S matches A is wasted. Upwinding's asymmetry is about the
/// compressibility times the pressure drop across a face, and seldom less than this.
constexpr double finest_inner_tolerance = 1e-4;
constexpr int outer_restart = 10;

/// Solves with S, until the iterations that all its solves share have run out.
struct InnerSolve final : Preconditioner {
  InnerSolve(Iteration& iteration, Stop stop) : inner(iteration), remaining(stop) {}

  void setup() override {}

  void apply(const ConstVector& r, const Vector& z) override {
    if (remaining.max_iterations <= 0) return fill(z, 0);  // This ends the outer iteration.
    remaining.max_iterations -= inner.solve(r, z, remaining).iterations;
  }

  Iteration& inner;
  Stop remaining;
};

class DefectCorrection final : public Iteration {
 public:
  DefectCorrection(const Matrix& A, std::unique_ptr<Iteration> inner)
      : A_(A), inner_(std::move(inner)), work_(A.rows.owned()) {}

  void setup() override { inner_->setup(); }
  void refresh() override { inner_->refresh(); }

  Attempt solve(const ConstVector& b, const Vector& x, Stop stop) override {
    // The fewest equal gains that together reach the tolerance, with a margin.
    const double solves = std::ceil(std::log(stop.tolerance) / std::log(finest_inner_tolerance));
    InnerSolve M(*inner_, {0.5 * std::pow(stop.tolerance, 1 / solves), stop.max_iterations});
    const Attempt outer = gmres(A_, M, b, x, stop, work_, {outer_restart, true});
    return {stop.max_iterations - M.remaining.max_iterations, outer.estimate, outer.broke_down};
  }

 private:
  Matrix A_;
  std::unique_ptr<Iteration> inner_;
  Workspace work_;
};

}  // namespace

std::unique_ptr<Iteration> make_defect_correction(const Matrix& A,
                                                  std::unique_ptr<Iteration> inner) {
  return std::make_unique<DefectCorrection>(A, std::move(inner));
}

}  // namespace flow3d
