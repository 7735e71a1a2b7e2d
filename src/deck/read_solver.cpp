// <Solvers> and <NumericalMethods>

#include <fmt/core.h>

#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

/// Null if there is none.
const Element* optional_child(const Element& parent, std::string_view tag) {
  const Elements found = children(parent, tag);
  if (found.size() > 1) {
    throw bad_input(found[1]->where, fmt::format("there is already a <{}> at {}; merge the two",
                                                 tag, to_string(found[0]->where)));
  }
  return found.empty() ? nullptr : found.front();
}

void read_newton(const Element& element, NewtonParameters& newton) {
  read(element, "newtonTol", newton.tolerance, positive);
  read(element, "newtonMaxIter", newton.max_iterations, positive);
  read(element, "newtonMinIter", newton.min_iterations, non_negative);
  read_choice(element, "normType", "Linfinity L2", newton.norm);
  read(element, "minNormalizer", newton.min_normalizer, positive);
  read(element, "maxAllowedResidualNorm", newton.max_norm, positive);

  LineSearchParameters& search = newton.line_search;
  read_choice(element, "lineSearchAction", "None Attempt Require", search.action);
  read(element, "lineSearchMaxCuts", search.max_cuts, non_negative);
  read(element, "lineSearchCutFactor", search.cut_factor, fraction);
  read(element, "lineSearchResidualFactor", search.residual_factor, positive);
  read(element, "lineSearchStartingIteration", search.first_iteration, non_negative);
  if (choice(element, "lineSearchInterpolationType", "Linear Parabolic").value_or(0) != 0) {
    throw unsupported(require(element, "lineSearchInterpolationType"), "the parabolic line search");
  }
}

void read_step_control(const Element& element, StepParameters& steps) {
  read(element, "maxTimeStepCuts", steps.max_attempts, positive);
  read(element, "timeStepCutFactor", steps.cut_factor, fraction);
  read(element, "maxSubSteps", steps.max_substeps, positive);
  read(element, "allowNonConverged", steps.allow_unconverged);
  read(element, "timeStepIncreaseIterLimit", steps.increase_limit, non_negative);
  read(element, "timeStepDecreaseIterLimit", steps.decrease_limit, non_negative);
  read(element, "timeStepIncreaseFactor", steps.increase_factor, positive);
  read(element, "timeStepDecreaseFactor", steps.decrease_factor, positive);
  read(element, "minTimeStepIncreaseInterval", steps.hold_cycles, non_negative);
}

void read_forcing(const Element& element, Forcing& forcing) {
  read(element, "krylovTol", forcing.tolerance, fraction);
  read(element, "krylovAdaptiveTol", forcing.adaptive);
  read(element, "krylovWeakestTol", forcing.weakest, fraction);
  read(element, "krylovStrongestTol", forcing.strongest, fraction);
  read(element, "adaptiveGamma", forcing.gamma, positive);
  read(element, "adaptiveExponent", forcing.exponent, positive);
}

void read_linear(const Element& element, LinearParameters& linear) {
  const auto read_word = [&](std::string_view name, std::string_view words, auto& word) {
    if (choice(element, name, words) && get<std::string>(element, name) != "default") {
      word = get<std::string>(element, name);
    }
  };
  read_word("backend", "kokkos hypre", linear.backend);
  read_word("solverType", "direct cg gmres fgmres bicgstab preconditioner", linear.method);
  read_word(
      "preconditionerType",
      "none jacobi l1jacobi fgs bgs sgs l1sgs chebyshev iluk ilut icc ict amg mgr block direct",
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
            "default jacobi l1jacobi fgs bgs sgs l1sgs chebyshev ilu0 ilut ic0 ict",
            linear.amg.smoother);
  read_word("amgCoarseSolver", "default jacobi l1jacobi fgs bgs sgs l1sgs chebyshev direct",
            linear.amg.coarse_solver);
  const Rule strength{[](double x) { return 0 <= x && x <= 1; }, "from 0 to 1"};
  read(element, "amgThreshold", linear.amg.threshold, strength);
  read(element, "amgRelaxWeight", linear.amg.relaxation_weight, positive);
  read(element, "amgInterpolationMaxNonZeros", linear.amg.interpolation_entries, non_negative);
  read(element, "amgNumSweeps", linear.amg.sweeps, positive);
  read(element, "amgAggressiveCoarseningLevels", linear.amg.aggressive_levels, non_negative);
  read(element, "amgAggressiveCoarseningPaths", linear.amg.aggressive_paths, positive);
  support_only(element, "amgNumFunctions", 1, "several unknowns in a cell");
}

void read_discretization(const Element& root, const Element& solver, Case& input) {
  Elements schemes;
  for (const Element* finite_volume : members(root, "NumericalMethods")) {
    for (const Element& scheme : finite_volume->children) schemes.push_back(&scheme);
  }
  const int chosen =
      look_up(require(solver, "discretization"), "TwoPointFluxApproximation", schemes);
  for (const Element* scheme : schemes) {
    double unused = 0;
    read(*scheme, "areaRelTol", scheme == schemes[chosen] ? input.relative_area_tolerance : unused,
         non_negative);
  }
}

void check_target_regions(const Element& solver, const Case& input) {
  std::vector<std::string> regions;
  for (const Region& region : input.regions) regions.push_back(region.name);

  const Attribute& list = require(solver, "targetRegions");
  std::vector<bool> targeted(regions.size());
  for (std::string name : value_of<std::vector<std::string>>(list)) {
    if (const std::string mesh = input.grid.name + "/"; starts_with(name, mesh)) {
      name.erase(0, mesh.size());
    }
    targeted[look_up(list, name, "region", regions)] = true;
  }
  for (std::size_t i = 0; i < regions.size(); ++i) {
    if (targeted[i]) continue;
    throw unsupported(list, fmt::format("regions without flow; list '{}' too", regions[i]));
  }
}

}  // namespace

void read_solver(const Element& root, Case& input) {
  const Element& solver = only_member(root, "Solvers", "SinglePhaseFVM");
  read(last_block(root, "Solvers", input), "gravityVector", input.gravity);
  support_only(solver, "isThermal", false, "heat transport");
  support_only(solver, "writeLinearSystem", false, "writing the linear system");
  check_target_regions(solver, input);
  read_discretization(root, solver, input);

  read(solver, "temperature", input.temperature);
  read(solver, "initialDt", input.steps.initial_dt, positive);
  read(solver, "allowNegativePressure", input.newton.allow_negative_pressure);
  read(solver, "maxAbsolutePressureChange", input.newton.max_pressure_change);
  if (const Element* nonlinear = optional_child(solver, "NonlinearSolverParameters")) {
    read_newton(*nonlinear, input.newton);
    read_step_control(*nonlinear, input.steps);
  }
  if (const Element* linear = optional_child(solver, "LinearSolverParameters")) {
    read_forcing(*linear, input.newton.forcing);
    read_linear(*linear, input.linear);
  }
}

}  // namespace flow3d::deck
