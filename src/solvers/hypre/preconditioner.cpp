// hypre's preconditioners behind flow3d's interface. Their fast path is hypre's own Krylov method.

#include "solvers/preconditioner.hpp"

#include <HYPRE_parcsr_ls.h>
#include <_hypre_parcsr_ls.h>

#include <algorithm>
#include <cmath>

#include "core/config.hpp"
#include "solvers/hypre/amg_choices.hpp"
#include "solvers/hypre/library.hpp"
#include "solvers/hypre/near_null_space.hpp"
#include "solvers/hypre/parcsr.hpp"

namespace flow3d {
namespace hypre {
namespace {

/// A preconditioner as hypre's Krylov methods take it. For none, the functions are null.
struct Handle {
  HYPRE_PtrToParSolverFcn setup = nullptr;
  HYPRE_PtrToParSolverFcn solve = nullptr;
  Owner<HYPRE_Solver> data{nullptr, nullptr};
};

/// One V-cycle.
Handle make_amg(const AmgOptions& options, int block_size = 1) {
  enum PartOfCycle { way_up = 2, coarsest_level = 3 };
  HYPRE_Solver amg = nullptr;
  HYPRE_BoomerAMGCreate(&amg);
  Handle made{HYPRE_BoomerAMGSetup, HYPRE_BoomerAMGSolve, {amg, HYPRE_BoomerAMGDestroy}};
  HYPRE_BoomerAMGSetTol(amg, 0);
  HYPRE_BoomerAMGSetMaxIter(amg, 1);

  HYPRE_BoomerAMGSetNumFunctions(amg, block_size);
  HYPRE_BoomerAMGSetCoarsenType(amg, coarsening_number(options.coarsening.value()));
  HYPRE_BoomerAMGSetStrongThreshold(amg, options.threshold.value());
  HYPRE_BoomerAMGSetInterpType(amg, interpolation_number(options.interpolation.value()));
  HYPRE_BoomerAMGSetPMaxElmts(amg, options.interpolation_entries.value());
  HYPRE_BoomerAMGSetAggNumLevels(amg, options.aggressive_levels.value());
  HYPRE_BoomerAMGSetNumPaths(amg, options.aggressive_paths.value());
  HYPRE_BoomerAMGSetAggInterpType(
      amg, aggressive_interpolation_number(options.aggressive_interpolation.value()));
  HYPRE_BoomerAMGSetAggPMaxElmts(amg, options.interpolation_entries.value());

  HYPRE_BoomerAMGSetRelaxType(amg, relaxation_number(options.smoother.value()));
  // l1gs is hypre's default, which no deck can name: forward going down, and backward (14) going
  // up.
  if (options.smoother == "l1gs") HYPRE_BoomerAMGSetCycleRelaxType(amg, 14, way_up);
  HYPRE_BoomerAMGSetRelaxOrder(amg, 0);
  HYPRE_BoomerAMGSetRelaxWt(amg, options.relaxation_weight.value());
  HYPRE_BoomerAMGSetNumSweeps(amg, options.sweeps.value());
  HYPRE_BoomerAMGSetCycleRelaxType(amg, relaxation_number(options.coarse_solver.value()),
                                   coarsest_level);

  if (config::has_gpu) {
    // Multiplying by a transpose that is not stored would transpose it again in every cycle.
    HYPRE_BoomerAMGSetKeepTranspose(amg, 1);
    HYPRE_BoomerAMGSetModuleRAP2(amg, 1);
  }
  return made;
}

/// A relaxation method as a preconditioner: BoomerAMG with one level applies only its smoother.
Handle make_relaxation(AmgOptions options) {
  options.coarse_solver = options.smoother;
  Handle made = make_amg(options);
  HYPRE_BoomerAMGSetMaxLevels(made.data.get(), 1);
  return made;
}

/// Block Jacobi with an ILU of each rank's diagonal block, without reordering.
Handle make_ilu(const SolverSettings& settings) {
  HYPRE_Solver ilu = nullptr;
  HYPRE_ILUCreate(&ilu);
  HYPRE_ILUSetTol(ilu, 0);
  HYPRE_ILUSetMaxIter(ilu, 1);
  HYPRE_ILUSetType(ilu, settings.preconditioner == Preconditioning::ilut ? 1 : 0);
  HYPRE_ILUSetLevelOfFill(ilu, settings.ilu_fill);
  if (settings.ilu_threshold > 0) HYPRE_ILUSetDropThreshold(ilu, settings.ilu_threshold);
  HYPRE_ILUSetLocalReordering(ilu, 0);
  return {HYPRE_ILUSetup, HYPRE_ILUSolve, {ilu, HYPRE_ILUDestroy}};
}

Handle make_handle(const SolverSettings& settings) {
  switch (settings.preconditioner) {
    case Preconditioning::none: return {};
    case Preconditioning::jacobi: return {HYPRE_ParCSRDiagScaleSetup, HYPRE_ParCSRDiagScale};
    case Preconditioning::ilu:
    case Preconditioning::ilut: return make_ilu(settings);
    case Preconditioning::relaxation: return make_relaxation(settings.amg);
    default: return make_amg(settings.amg, settings.block_size);
  }
}

// Reads the level sizes from hypre's internal structs, since its public interface only prints them.
std::vector<LevelSize> measure_amg(MPI_Comm comm, const Handle& amg) {
  auto* data = reinterpret_cast<hypre_ParAMGData*>(amg.data.get());
  std::vector<LevelSize> sizes;
  for (int level = 0; level < hypre_ParAMGDataNumLevels(data); ++level) {
    hypre_ParCSRMatrix* A = hypre_ParAMGDataAArray(data)[level];
    const GlobalIndex rows = hypre_ParCSRMatrixGlobalNumRows(A);
    const GlobalIndex entries = GlobalIndex{hypre_CSRMatrixNumNonzeros(hypre_ParCSRMatrixDiag(A))} +
                                hypre_CSRMatrixNumNonzeros(hypre_ParCSRMatrixOffd(A));
    hypre_ParCSRCommPkg* plan = hypre_ParCSRMatrixCommPkg(A);
    const int messages = plan != nullptr ? static_cast<int>(hypre_ParCSRCommPkgNumSends(plan)) : 0;
    const int sent =
        messages > 0 ? static_cast<int>(hypre_ParCSRCommPkgSendMapStart(plan, messages)) : 0;
    sizes.push_back({rows, global_sum(comm, entries) - rows, 1, size_of(comm),
                     global_max(comm, messages), global_max(comm, sent)});
  }
  return sizes;
}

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

class HyprePreconditioner final : public Preconditioner {
 public:
  HyprePreconditioner(const Matrix& A, const SolverSettings& settings)
      : space_(A.space),
        comm_(A.comm()),
        settings_(settings),
        krylov_(functions_of(settings.method)),
        A_(A),
        b_(A.rows),
        x_(A.rows),
        near_null_space_(A, settings.near_null_space, settings.block_size) {}

  // Creates new hypre objects each time, since hypre leaks when a preconditioner is set up twice.
  void setup() override {
    solver_.reset();
    preconditioner_ = make_handle(settings_);
    near_null_space_.give_to(preconditioner_.data.get());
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

  void apply(const ConstVector& r, const Vector& z) override {
    if (setup_failed_) return fill(space_, z, NAN);  // The Krylov method then breaks down.
    if (preconditioner_.solve == nullptr) return copy(space_, r, z);
    hand_over(r);
    preconditioner_.solve(preconditioner_.data.get(), A_.get(), b_.get(), x_.get());
    failed(comm_) ? fill(space_, z, NAN) : copy(space_, x_.values(), z);
  }

  std::optional<KrylovResult> solve_fused(Method method, const ConstVector& b, const Vector& x,
                                          const StoppingCriterion& stop) override {
    // hypre's own test of the pace takes the rise of a residual in the first iterations for
    // failure. Nor do its methods call back.
    if (method != settings_.method || stop.patience || stop.callback) return std::nullopt;
    fill(space_, x, 0);
    if (setup_failed_) return KrylovResult{0, 1, true};
    krylov_.set_tolerance(solver_.get(), stop.tolerance);
    krylov_.set_max_iterations(solver_.get(), stop.max_iterations);
    hand_over(b);
    krylov_.solve(solver_.get(), A_.get(), b_.get(), x_.get());
    HYPRE_Int iterations = 0;
    krylov_.get_iterations(solver_.get(), &iterations);
    double estimate = 1;
    krylov_.get_estimate(solver_.get(), &estimate);
    const bool broke_down = failed(comm_);
    copy(space_, x_.values(), x);
    return KrylovResult{static_cast<int>(iterations), estimate, broke_down};
  }

  std::vector<LevelSize> levels() const override {
    if (setup_failed_ || settings_.preconditioner != Preconditioning::amg) return {};
    return measure_amg(comm_, preconditioner_);
  }

 private:
  /// Gives hypre its right-hand side, and x = 0.
  void hand_over(const ConstVector& b) {
    copy(space_, b, b_.values());
    fill(space_, x_.values(), 0);
    space_.fence();  // hypre's stream does not wait for Kokkos'.
  }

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

  Space space_;
  MPI_Comm comm_;
  SolverSettings settings_;
  Krylov krylov_;
  ParMatrix A_;
  ParVector b_, x_;
  NearNullSpace near_null_space_;
  Handle preconditioner_;
  Owner<HYPRE_Solver> solver_{nullptr, nullptr};
  bool setup_failed_ = true;
};

}  // namespace
}  // namespace hypre

std::unique_ptr<Preconditioner> make_hypre_preconditioner(const Matrix& A,
                                                          const SolverSettings& settings) {
  if (settings.preconditioner == Preconditioning::amg)
    hypre::check_headroom(A.comm(), A.values.size());
  return std::make_unique<hypre::HyprePreconditioner>(A, settings);
}

}  // namespace flow3d
