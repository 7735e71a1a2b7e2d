#include <cmath>
#include <stdexcept>

#include "core/config.hpp"
#include "core/error.hpp"
#include "solvers/krylov/krylov.hpp"
#include "solvers/multigrid/scaling.hpp"

namespace flow3d {

Callback continued(const Callback& callback, int spent, double size) {
  if (!callback) return nullptr;
  return
      [=](int iteration, double residual) { return callback(spent + iteration, size * residual); };
}

bool Progress::is_over(KrylovResult& result) {
  result.stopped = stop_.callback && !stop_.callback(result.iterations, result.estimate);
  if (result.stopped || result.estimate <= stop_.tolerance) return true;
  result.too_slow = is_too_slow(result);
  return result.too_slow;
}

bool Progress::is_too_slow(const KrylovResult& result) {
  constexpr int window = 20;
  if (!stop_.patience) return false;
  least_.resize(result.iterations + 1, least_.back());
  least_.back() = std::min(least_.back(), result.estimate);
  if (result.iterations < window) return false;
  const double gained = std::log(least_[result.iterations - window] / least_.back());
  return window * std::log(least_.back() / stop_.tolerance) > *stop_.patience * gained;
}

std::unique_ptr<Preconditioner> make_preconditioner(const Matrix& A,
                                                    const SolverSettings& settings) {
  if (settings.backend == Backend::hypre) {
    if constexpr (config::has_hypre) return make_hypre_preconditioner(A, settings);
    throw bad_input(
        "this flow3d was built without hypre; choose the kokkos solver, or rebuild with "
        "-DFLOW3D_ENABLE_HYPRE=ON");
  }
  switch (settings.preconditioner) {
    case Preconditioning::none: return make_identity(A);
    case Preconditioning::jacobi: return make_jacobi(A);
    case Preconditioning::chebyshev: return make_chebyshev(A);
    case Preconditioning::ilu: return make_ilu(A);
    case Preconditioning::amg:
      if (settings.two_stage) return make_two_stage(settings.blocks.value());
      return multigrid::make_multigrid(A, settings.scaling, {settings.method != Method::cg});
    default: throw std::logic_error("the kokkos solver was given settings that were not adapted");
  }
}

/// CG on the symmetric matrix, as a preconditioner. All its solves share one limit on iterations.
class KrylovSolver::InnerSolve final : public Preconditioner {
 public:
  InnerSolve(KrylovSolver& solver, StoppingCriterion stop)
      : remaining(std::move(stop)), solver_(solver) {}

  void setup() override { solver_.M_->setup(); }
  bool is_linear() const override { return false; }

  void apply(const ConstVector& r, const Vector& z) override {
    if (remaining.max_iterations <= 0) return fill(solver_.A_.space, z, 0);  // This ends GMRES.
    remaining.max_iterations -= solver_.iterate(*solver_.symmetric_, r, z, remaining).iterations;
  }

  StoppingCriterion remaining;

 private:
  KrylovSolver& solver_;
};

KrylovSolver::KrylovSolver(const Matrix& A, const SolverSettings& settings,
                           const std::optional<Matrix>& symmetric)
    : A_(A),
      symmetric_(needs_symmetric_part(settings) ? symmetric : std::nullopt),
      method_(settings.method),
      restart_(settings.restart),
      M_(make_preconditioner(symmetric_.value_or(A), settings)),
      work_(A.rows.owned()),
      outer_work_(A.rows.owned()) {}

KrylovResult KrylovSolver::iterate(const Matrix& A, const ConstVector& b, const Vector& x,
                                   const StoppingCriterion& stop) {
  const device::Region region(to_string(method_));
  if (const std::optional<KrylovResult> fused = M_->solve_fused(method_, b, x, stop)) return *fused;
  if (method_ == Method::cg) return cg(A, *M_, b, x, stop, work_);
  if (method_ == Method::bicgstab) return bicgstab(A, *M_, b, x, stop, work_);
  return gmres(A, *M_, b, x, stop, work_, {restart_, method_ == Method::fgmres});
}

// With a symmetric S close to A, this is defect correction: a few loose solves with S, combined by
// flexible GMRES on A itself. Newton thereby gets the same updates from CG as from any other
// method.
KrylovResult KrylovSolver::solve(const ConstVector& b, const Vector& x,
                                 const StoppingCriterion& stop) {
  if (!symmetric_) return iterate(A_, b, x, stop);

  // Solving with S more exactly than S matches A is wasted. Upwinding's asymmetry is about the
  // compressibility times the pressure drop across a face, and seldom less than this.
  constexpr double finest_inner_tolerance = 1e-4;
  constexpr int outer_restart = 10;

  // The fewest equal gains that together reach the tolerance, with a margin.
  const double solves = std::ceil(std::log(stop.tolerance) / std::log(finest_inner_tolerance));
  InnerSolve M(*this, {0.5 * std::pow(stop.tolerance, 1 / solves), stop.max_iterations});
  const KrylovResult outer = gmres(A_, M, b, x, stop, outer_work_, {outer_restart});
  return {stop.max_iterations - M.remaining.max_iterations, outer.estimate, outer.broke_down};
}

}  // namespace flow3d
