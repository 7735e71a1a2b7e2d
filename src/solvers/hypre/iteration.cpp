#include "solvers/iteration.hpp"

#include <algorithm>

#include "solvers/hypre/library.hpp"
#include "solvers/hypre/preconditioner.hpp"

namespace flow3d {
namespace hypre {
namespace {

/// hypre's Krylov methods have functions of the same types under different names.
struct Krylov {
  decltype(&HYPRE_ParCSRPCGCreate) create;
  decltype(&HYPRE_ParCSRPCGDestroy) destroy;
  decltype(&HYPRE_ParCSRPCGSetPrecond) set_preconditioner;
  decltype(&HYPRE_ParCSRPCGSetTol) set_tolerance;
  decltype(&HYPRE_ParCSRPCGSetMaxIter) set_max_iterations;
  decltype(&HYPRE_ParCSRPCGSetup) setup;
  decltype(&HYPRE_ParCSRPCGSolve) solve;
  decltype(&HYPRE_ParCSRPCGGetNumIterations) get_iterations;
  decltype(&HYPRE_ParCSRPCGGetFinalRelativeResidualNorm) get_estimate;
};

#define FLOW3D_KRYLOV(name)                                                                     \
  Krylov {                                                                                      \
    name##Create, name##Destroy, name##SetPrecond, name##SetTol, name##SetMaxIter, name##Setup, \
        name##Solve, name##GetNumIterations, name##GetFinalRelativeResidualNorm                 \
  }

Krylov functions_of(Method method) {
  switch (method) {
    case Method::cg: return FLOW3D_KRYLOV(HYPRE_ParCSRPCG);
    case Method::gmres: return FLOW3D_KRYLOV(HYPRE_ParCSRGMRES);
    case Method::fgmres: return FLOW3D_KRYLOV(HYPRE_ParCSRFlexGMRES);
    default: return FLOW3D_KRYLOV(HYPRE_ParCSRBiCGSTAB);
  }
}

class HypreIteration final : public Iteration {
 public:
  HypreIteration(const Matrix& A, const SolverSettings& settings)
      : comm_(A.comm()),
        settings_(settings),
        krylov_(functions_of(settings.method)),
        A_(A),
        b_(A.rows),
        x_(A.rows) {}

  // With new objects each time: hypre leaks when a live preconditioner is set up again.
  void setup() override {
    solver_.reset();
    preconditioner_ = make_preconditioner(settings_);
    create_solver();
    A_.update();
    krylov_.setup(solver_.get(), A_.get(), b_.get(), x_.get());
    setup_failed_ = failed(comm_);
    trim_pool();
  }

  // BoomerAMG's finest level is A itself. The coarser ones, and the smoothers' diagonals, stay.
  void refresh() override {
    if (setup_failed_ || settings_.preconditioner != Preconditioning::amg) return setup();
    A_.update();
  }

  Attempt solve(const ConstVector& b, const Vector& x, Stop stop) override {
    fill(x, 0);
    if (setup_failed_) return {0, 1, true};
    krylov_.set_tolerance(solver_.get(), stop.tolerance);
    krylov_.set_max_iterations(solver_.get(), stop.max_iterations);
    copy(b, b_.values());
    fill(x_.values(), 0);
    device::fence();

    krylov_.solve(solver_.get(), A_.get(), b_.get(), x_.get());
    HYPRE_Int iterations = 0;
    krylov_.get_iterations(solver_.get(), &iterations);
    double estimate = 1;
    krylov_.get_estimate(solver_.get(), &estimate);
    const bool broke_down = failed(comm_);
    copy(x_.values(), x);
    return {static_cast<int>(iterations), estimate, broke_down};
  }

  std::vector<LevelSize> levels() const override {
    if (setup_failed_ || settings_.preconditioner != Preconditioning::amg) return {};
    return measure_amg(comm_, preconditioner_);
  }

 private:
  void create_solver() {
    HYPRE_Solver solver = nullptr;
    krylov_.create(comm_, &solver);
    solver_ = {solver, krylov_.destroy};
    if (preconditioner_.solve != nullptr) {
      krylov_.set_preconditioner(solver, preconditioner_.solve, preconditioner_.setup,
                                 preconditioner_.data.get());
    }
    krylov_.set_max_iterations(solver, settings_.max_iterations);

    const int restart = std::min(settings_.restart, settings_.max_iterations);
    if (settings_.method == Method::cg) HYPRE_PCGSetTwoNorm(solver, 1);
    if (settings_.method == Method::fgmres) HYPRE_FlexGMRESSetKDim(solver, restart);
    if (settings_.method == Method::gmres) {
      HYPRE_GMRESSetKDim(solver, restart);
      HYPRE_GMRESSetSkipRealResidualCheck(solver, 1);  // LinearSolver makes that check.
    }
  }

  MPI_Comm comm_;
  SolverSettings settings_;
  Krylov krylov_;
  ParMatrix A_;
  ParVector b_, x_;
  Preconditioner preconditioner_;
  Owner<HYPRE_Solver> solver_{nullptr, nullptr};
  bool setup_failed_ = true;
};

}  // namespace
}  // namespace hypre

std::unique_ptr<Iteration> make_hypre_iteration(const Matrix& A, const SolverSettings& settings) {
  if (settings.preconditioner == Preconditioning::amg)
    hypre::check_headroom(A.comm(), A.values.size());
  return std::make_unique<hypre::HypreIteration>(A, settings);
}

}  // namespace flow3d
