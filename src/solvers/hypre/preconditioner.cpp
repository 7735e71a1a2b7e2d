#include "solvers/hypre/preconditioner.hpp"

#include <_hypre_parcsr_ls.h>

#include "core/config.hpp"
#include "solvers/hypre/amg_choices.hpp"

namespace flow3d::hypre {
namespace {

/// One V-cycle.
Preconditioner make_amg(const AmgOptions& options) {
  enum PartOfCycle { way_up = 2, coarsest_level = 3 };
  HYPRE_Solver amg = nullptr;
  HYPRE_BoomerAMGCreate(&amg);
  Preconditioner made{HYPRE_BoomerAMGSetup, HYPRE_BoomerAMGSolve, {amg, HYPRE_BoomerAMGDestroy}};
  HYPRE_BoomerAMGSetTol(amg, 0);
  HYPRE_BoomerAMGSetMaxIter(amg, 1);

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
  // hypre's own default, which no deck can name: forward on the way down, and backward up.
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

/// A cycle with one level is its smoother.
Preconditioner make_relaxation(AmgOptions options) {
  options.coarse_solver = options.smoother;
  Preconditioner made = make_amg(options);
  HYPRE_BoomerAMGSetMaxLevels(made.data.get(), 1);
  return made;
}

/// Of each rank's diagonal block, in the matrix's own order.
Preconditioner make_ilu(const SolverSettings& settings) {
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

}  // namespace

Preconditioner make_preconditioner(const SolverSettings& settings) {
  switch (settings.preconditioner) {
    case Preconditioning::none: return {};
    case Preconditioning::jacobi: return {HYPRE_ParCSRDiagScaleSetup, HYPRE_ParCSRDiagScale};
    case Preconditioning::ilu:
    case Preconditioning::ilut: return make_ilu(settings);
    case Preconditioning::relaxation: return make_relaxation(settings.amg);
    default: return make_amg(settings.amg);
  }
}

// hypre's interface can only print these.
std::vector<LevelSize> measure_amg(MPI_Comm comm, const Preconditioner& amg) {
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

}  // namespace flow3d::hypre
