// <LinearSolverParameters>

#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

void read_forcing(const Element& element, const std::string& method, Forcing& forcing) {
  read(element, "krylovAdaptiveTol", forcing.adaptive);
  const bool is_unused = forcing.adaptive || method == "direct";
  read(element, "krylovTol", forcing.tolerance, is_unused ? non_negative : fraction);
  read(element, "krylovWeakestTol", forcing.weakest, fraction);
  read(element, "krylovStrongestTol", forcing.strongest, fraction);
  read(element, "adaptiveGamma", forcing.gamma, positive);
  read(element, "adaptiveExponent", forcing.exponent, positive);
}

}  // namespace

void read_linear_solver(const Element& element, LinearParameters& linear, Forcing& forcing) {
  const auto read_word = [&](std::string_view name, std::string_view words, auto& word) {
    read(element, name, word);
    if (find(element, name)) choice(element, name, words);
    if (word == "default") word = {};
  };
  read_word("backend", "kokkos hypre", linear.backend);
  read_word("solverType", "direct cg gmres fgmres bicgstab richardson preconditioner",
            linear.method);
  read_forcing(element, linear.method, forcing);
  read_word("preconditionerType",
            "none jacobi l1jacobi fgs bgs sgs l1sgs chebyshev iluk ilut icc ick ict amg mgr block "
            "direct multiscale",
            linear.preconditioner);
  read(element, "krylovMaxIter", linear.max_iterations, positive);
  read(element, "krylovMaxRestart", linear.restart, positive);
  read(element, "iluFill", linear.ilu_fill, non_negative);
  read(element, "iluThreshold", linear.ilu_threshold, non_negative);

  read_word("amgCoarseningType", "default CLJP RugeStueben Falgout PMIS HMIS",
            linear.amg.coarsening);
  read_word("amgInterpolationType",
            "default modifiedClassical direct multipass extendedI standard extended directBAMG "
            "modifiedExtended modifiedExtendedI modifiedExtendedE",
            linear.amg.interpolation);
  read_word("amgAggressiveInterpType",
            "default extendedIStage2 standardStage2 extendedStage2 multipass modifiedExtended "
            "modifiedExtendedI modifiedExtendedE modifiedMultipass",
            linear.amg.aggressive_interpolation);
  read_word("amgSmootherType",
            "default jacobi l1jacobi fgs bgs sgs l1sgs chebyshev ilu0 iluk ilut ic0 ick ict",
            linear.amg.smoother);
  read_word(
      "amgCoarseSolver",
      "default jacobi l1jacobi fgs bgs sgs l1sgs chebyshev direct gsElimWPivoting gsElimWInverse",
      linear.amg.coarse_solver);
  if (starts_with(linear.amg.coarse_solver.value_or(""), "gsElim"))
    linear.amg.coarse_solver = "direct";
  const Rule strength{[](double x) { return 0 <= x && x <= 1; }, "from 0 to 1"};
  read(element, "amgThreshold", linear.amg.threshold, strength);
  read(element, "amgRelaxWeight", linear.amg.relaxation_weight, positive);
  read(element, "amgInterpolationMaxNonZeros", linear.amg.interpolation_entries, non_negative);
  read(element, "amgNumSweeps", linear.amg.sweeps, positive);
  read(element, "amgAggressiveCoarseningLevels", linear.amg.aggressive_levels, non_negative);
  read(element, "amgAggressiveCoarseningPaths", linear.amg.aggressive_paths, positive);
  support_only(element, "amgNumFunctions", 1, "several unknowns in a cell");
}

}  // namespace flow3d::deck
