// Reads <Solvers>, with their linear and nonlinear parameters, and <NumericalMethods>.

#include <fmt/format.h>

#include "deck/readers.hpp"

namespace flow3d::deck {

// <Solvers> and <NumericalMethods>

namespace {

void read_newton(const Element& element, NewtonParameters& newton) {
  read(element, "newtonTol", newton.tolerance, positive);
  read(element, "newtonMaxIter", newton.max_iterations, positive);
  newton.limit_is_given = find(element, "newtonMaxIter") != nullptr;
  read(element, "newtonMinIter", newton.min_iterations, non_negative);
  read_choice(element, "normType", "Linfinity L2", newton.norm);
  read(element, "minNormalizer", newton.min_normalizer, non_negative);
  read(element, "maxAllowedResidualNorm", newton.max_norm, positive);

  LineSearchParameters& search = newton.line_search;
  read_choice(element, "lineSearchAction", "None Attempt Require", search.action);
  read(element, "lineSearchMaxCuts", search.max_cuts, non_negative);
  read(element, "lineSearchCutFactor", search.cut_factor, fraction);
  read(element, "lineSearchResidualFactor", search.residual_factor, positive);
  read(element, "lineSearchStartingIteration", search.first_iteration, non_negative);
  if (choice(element, "lineSearchInterpolationType", "Linear Parabolic") != 0) {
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

void read_discretization(const Element& root, const Element& solver, Case& input) {
  Elements schemes;
  for (const Element* finite_volume : members(root, "NumericalMethods", "FiniteVolume")) {
    for (const Element& scheme : finite_volume->children) schemes.push_back(&scheme);
  }
  const std::string tag =
      solver.tag == "SinglePhaseFVM" ? "TwoPointFluxApproximation" : "HybridMimeticDiscretization";
  const Elements suitable = with_tag(schemes, tag);
  const Element* chosen = suitable[look_up(require(solver, "discretization"), tag, suitable)];
  input.discretization_name = get<std::string>(*chosen, "name");
  names_of(schemes);
  for (const Element* scheme : schemes) {
    Case unused;
    Case& target = scheme == chosen ? input : unused;
    if (scheme->tag == "TwoPointFluxApproximation") {
      read(*scheme, "areaRelTol", target.relative_area_tolerance, non_negative);
    } else {
      require(*scheme, "innerProductType");
      read_choice(*scheme, "innerProductType",
                  "TPFA quasiTPFA quasiRT simple beiraoDaVeigaLipnikovManzini",
                  target.inner_product.emplace());
    }
  }
}

/// Reads a solver's time-step, Newton and linear solver settings.
void read_settings(const Element& solver, Case& input) {
  read(solver, "initialDt", input.steps.initial_dt, positive);
  if (input.steps.initial_dt >= 1e99) input.steps.initial_dt.reset();  // GEOS's value for "unset".
  if (const Element* nonlinear = at_most_one(children(solver, "NonlinearSolverParameters"))) {
    read_newton(*nonlinear, input.newton);
    read_step_control(*nonlinear, input.steps);
  }
  if (const Element* linear = at_most_one(children(solver, "LinearSolverParameters"))) {
    read_linear_solver(*linear, input.linear, input.newton.forcing);
  }
}

/// The settings of a solver that is part of the coupled one are only checked.
void read_part(const Element& coupled, std::string_view name, const Elements& candidates,
               Case& input) {
  const Element& part = *candidates[look_up(require(coupled, name), "such solver", candidates)];
  Case unused;
  read_settings(part, unused);
  if (find(part, "initialDt") || !children(part, "NonlinearSolverParameters").empty() ||
      !children(part, "LinearSolverParameters").empty()) {
    add_warning(input, part.where,
                "as in GEOS, this solver's initialDt and its nonlinear and linear parameters have "
                "no effect; those of the <SinglePhaseReservoir> apply");
  }
}

/// GEOS's coupled solver works only where both it and its parts are told to.
void check_coupled_regions(const Element& root, const Element& coupled, const Case& input) {
  const std::vector<std::string> listed = target_regions(root, coupled, input);
  for (const Element* solver : members(root, "Solvers")) {
    for (const std::string& region : target_regions(root, *solver, input)) {
      if (contains(listed, region)) continue;
      throw bad_value(require(coupled, "targetRegions"),
                      fmt::format("list '{}' too, as the <{}> does", region, solver->tag));
    }
  }
}

}  // namespace

const Element& flow_solver(const Element& root) {
  Elements solvers = members(root, "Solvers", "SinglePhaseFVM");
  for (const Element* hybrid : members(root, "Solvers", "SinglePhaseHybridFVM"))
    solvers.push_back(hybrid);
  return exactly_one(solvers, root, "Solvers", "SinglePhaseFVM");
}

const Element& read_solver(const Element& root, Case& input) {
  const Elements solvers = members(root, "Solvers");
  names_of(solvers);
  read(last_block(root, "Solvers", input), "gravityVector", input.gravity);
  for (const Element* solver : solvers) {
    int level = 0;
    read(*solver, "writeLinearSystem", level);
    if (level != 0)
      add_warning(input, solver->where,
                  "writeLinearSystem has no effect in flow3d; use --dump-system");
  }

  const Element& flow = flow_solver(root);
  read_discretization(root, flow, input);
  bool is_thermal = false;
  read(flow, "isThermal", is_thermal);
  if (is_thermal && input.inner_product)
    throw bad_value(require(flow, "isThermal"),
                    "heat needs two-point fluxes; use <SinglePhaseFVM>");
  if (is_thermal) input.heat.emplace();
  read(flow, "temperature", input.temperature);
  read(flow, "allowNegativePressure", input.newton.allow_negative_pressure);
  read(flow, "maxAbsolutePressureChange", input.newton.max_pressure_change);

  const Element* coupled = at_most_one(with_tag(solvers, "SinglePhaseReservoir"));
  const Element* wells = well_solver(root);
  if (coupled == nullptr && wells != nullptr) {
    if (!mesh_element(root).children.empty()) {
      throw bad_input(wells->where,
                      "wells need a <SinglePhaseReservoir>, to couple them to the flow");
    }
    Case unused;
    read_settings(*wells, unused);
  }
  if (coupled != nullptr) {
    read_part(*coupled, "flowSolverName", {&flow}, input);
    read_part(*coupled, "wellSolverName", wells ? Elements{wells} : Elements{}, input);
    check_coupled_regions(root, *coupled, input);
  }
  const Element& solver = coupled != nullptr ? *coupled : flow;
  read_settings(solver, input);
  return solver;
}

// <LinearSolverParameters>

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
  // The physics decides that, as it does in GEOS.
  int unknowns = 1;
  read(element, "amgNumFunctions", unknowns,
       {[](double n) { return n == 1 || n == 2; }, "1, or 2 with heat"});
}

}  // namespace flow3d::deck
