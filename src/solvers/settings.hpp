#pragma once

#include <flow3d/types.hpp>

#include <string>
#include <vector>

#include "core/amg_options.hpp"
#include "sparse/matrix.hpp"

namespace flow3d {

/// The sides on which a matrix looks scaled.
struct Scaling {
  bool rows = false;
  bool columns = false;
  bool allows_cg = false;  ///< In place of the method, should the rescaled matrix be symmetric.

  bool any() const { return rows || columns; }
};

/// A system of pressure and temperature, by its blocks on one graph. The system's own matrix has
/// the two unknowns of each node side by side.
struct Blocks {
  Matrix pp, pT, Tp, TT;
  Matrix transport;  ///< An M-matrix that stands in for the Schur complement of the temperature.
};

struct SolverSettings {
  Backend backend = Backend::kokkos;
  Method method = Method::cg;
  Preconditioning preconditioner = Preconditioning::amg;
  int max_iterations = 1000;
  int restart = 50;  ///< The restart length of GMRES.
  int ilu_fill = 0;
  double ilu_threshold = 0;  ///< ILUT drops smaller entries, relative to their row.
  AmgOptions amg;            ///< For hypre.
  int block_size = 1;        ///< The unknowns at each node, which BoomerAMG coarsens apart.
  Scaling scaling{};         ///< For flow3d's multigrid.

  /// Smooth errors of a system, such as rotations, that BoomerAMG is to interpolate.
  std::vector<Array<const double>> near_null_space{};

  /// Whether flow3d's multigrid takes the two fields of a system apart. It then needs the blocks.
  bool two_stage = false;
  std::optional<Blocks> blocks{};
};

inline bool uses_own_multigrid(const SolverSettings& settings) {
  return settings.backend == Backend::kokkos && settings.preconditioner == Preconditioning::amg;
}

/// Settings that the back end can run, with a message for each setting that had to be replaced.
struct AdaptedSettings {
  SolverSettings settings;
  std::vector<std::string> replacements;
};

/// Replaces what the back end lacks, what is unsafe on a GPU and what CG cannot use, and fills in
/// the AMG options that were left out.
AdaptedSettings adapt(SolverSettings wanted, bool on_gpu);

const char* to_string(Backend backend);
const char* to_string(Method method);
const char* to_string(Preconditioning preconditioner);

/// Adapted settings in a line, such as "kokkos, cg with ILU(0)".
std::string describe_method(const SolverSettings& settings);

/// The same, with the limit on iterations.
std::string describe(const SolverSettings& settings);

}  // namespace flow3d
