#pragma once

#include <HYPRE_parcsr_ls.h>

#include "solvers/hypre/parcsr.hpp"
#include "solvers/settings.hpp"

namespace flow3d::hypre {

/// A preconditioner as hypre's Krylov methods take it. For none, the functions are null.
struct Preconditioner {
  HYPRE_PtrToParSolverFcn setup = nullptr;
  HYPRE_PtrToParSolverFcn solve = nullptr;
  Owner<HYPRE_Solver> data{nullptr, nullptr};
};

/// From adapted settings.
Preconditioner make_preconditioner(const SolverSettings& settings);

/// Of a BoomerAMG that has been set up. Collective.
std::vector<LevelSize> measure_amg(MPI_Comm comm, const Preconditioner& amg);

}  // namespace flow3d::hypre
