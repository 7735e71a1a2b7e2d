#pragma once

#include <petscksp.h>

namespace flow3d::petsc {

/// For the end of each solve. flow3d's cycle is linear only to single precision. GMRES and BiCGStab
/// count on more, so their recurrences may claim a tolerance that x does not meet. This recomputes
/// the residual, and corrects x by PETSc's GMRES until the claim holds.
PetscErrorCode refine_solution(PC pc, KSP ksp, Vec b, Vec x);

}  // namespace flow3d::petsc
