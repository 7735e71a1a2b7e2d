#include "refinement.hpp"

#include <petsc/private/kspimpl.h>

#include <algorithm>

namespace flow3d::petsc {
namespace {

/// r = b - A x, and its norm as the method measures it.
PetscErrorCode find_residual(KSP ksp, Vec b, Vec x, Vec r, Vec work, PetscReal& norm) {
  PetscFunctionBegin;
  Mat A = nullptr;
  MatNullSpace unreachable = nullptr;
  PetscCall(KSPGetOperators(ksp, &A, nullptr));
  PetscCall(MatGetTransposeNullSpace(A, &unreachable));
  PetscCall(KSP_MatMult(ksp, A, x, r));
  PetscCall(VecAYPX(r, -1, b));
  if (unreachable != nullptr) PetscCall(MatNullSpaceRemove(unreachable, r));
  const bool is_preconditioned = ksp->normtype == KSP_NORM_PRECONDITIONED;
  if (is_preconditioned) PetscCall(KSP_PCApply(ksp, r, work));
  PetscFunctionReturn(VecNorm(is_preconditioned ? work : r, NORM_2, &norm));
}

/// Solves A dx = r in the method's own norm, and charges the method with the iterations and with
/// any failure.
PetscErrorCode find_correction(PC pc, KSP ksp, Vec r, Vec dx, PetscReal gain) {
  PetscFunctionBegin;
  KSP gmres = nullptr;
  PetscCall(KSPCreate(PetscObjectComm(reinterpret_cast<PetscObject>(ksp)), &gmres));
  PetscCall(KSPSetType(gmres, ksp->normtype == KSP_NORM_PRECONDITIONED ? KSPGMRES : KSPFGMRES));
  PetscCall(KSPSetPC(gmres, pc));
  PetscCall(
      KSPSetTolerances(gmres, gain, 0, ksp->divtol, std::max<PetscInt>(ksp->max_it - ksp->its, 1)));
  PetscCall(KSPSetApplicationContext(gmres, pc));
  PetscCall(ksp->transpose_solve ? KSPSolveTranspose(gmres, r, dx) : KSPSolve(gmres, r, dx));
  ksp->its += gmres->its;
  if (gmres->reason < 0) ksp->reason = gmres->reason;
  PetscFunctionReturn(KSPDestroy(&gmres));
}

/// CG and the flexible methods update their residual with A alone, so that it is true.
PetscErrorCode may_be_deceived(PC pc, KSP ksp, bool& answer) {
  PetscFunctionBegin;
  PetscBool is_safe = PETSC_FALSE;
  void* context = nullptr;  // It marks a correction's own GMRES.
  PetscCall(PetscObjectTypeCompareAny(reinterpret_cast<PetscObject>(ksp), &is_safe, KSPCG, KSPFCG,
                                      KSPFGMRES, KSPGCR, KSPRICHARDSON, KSPPREONLY, ""));
  PetscCall(KSPGetApplicationContext(ksp, static_cast<void*>(&context)));
  answer = !is_safe && context != pc && ksp->its > 0 &&
           (ksp->reason == KSP_CONVERGED_RTOL || ksp->reason == KSP_CONVERGED_ATOL) &&
           (ksp->normtype == KSP_NORM_PRECONDITIONED || ksp->normtype == KSP_NORM_UNPRECONDITIONED);
  PetscFunctionReturn(PetscErrorCode{});
}

}  // namespace

// Each pass gains some six digits, so what three leave is the rounding of double precision.
PetscErrorCode refine_solution(PC pc, KSP ksp, Vec b, Vec x) {
  constexpr int most_passes = 3;
  PetscFunctionBegin;
  bool needs_check = false;
  PetscCall(may_be_deceived(pc, ksp, needs_check));
  if (!needs_check) PetscFunctionReturn(PetscErrorCode{});

  Vec* work = nullptr;
  PetscCall(VecDuplicateVecs(x, 2, &work));
  for (int pass = 0; pass < most_passes && ksp->reason > 0; ++pass) {
    PetscCall(find_residual(ksp, b, x, work[0], work[1], ksp->rnorm));
    if (ksp->rnorm <= ksp->ttol) break;
    if (ksp->its >= ksp->max_it) ksp->reason = KSP_DIVERGED_ITS;
    if (ksp->reason < 0) break;
    PetscCall(
        find_correction(pc, ksp, work[0], work[1], std::max(ksp->ttol / ksp->rnorm / 2, 1e-6)));
    PetscCall(VecAXPY(x, 1, work[1]));
  }
  PetscFunctionReturn(VecDestroyVecs(2, &work));
}

}  // namespace flow3d::petsc
