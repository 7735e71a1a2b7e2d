#include "flow/newton.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/log.hpp"

namespace flow3d {
namespace {

constexpr int misses_to_log = 3;

std::string in_words(const SolveResult& linear) {
  return "a linear solve ended in " + describe(linear);
}

}  // namespace

// Eisenstat and Walker's second choice, with its safeguard.
double next_tolerance(const Forcing& forcing, double previous_tolerance, double norm_ratio) {
  if (!forcing.adaptive) return forcing.tolerance;
  const double wanted = forcing.gamma * std::pow(std::min(norm_ratio, 1.0), forcing.exponent);
  const double safe = std::max(wanted, previous_tolerance * previous_tolerance);
  return std::max(forcing.strongest, std::min(safe, forcing.weakest));
}

Newton::Newton(const Model& model, Surroundings& surroundings, const NewtonParameters& parameters,
               const SolverSettings& settings, SolverEffort& effort)
    : model_(model),
      surroundings_(surroundings),
      parameters_(parameters),
      system_(make_linear_system(model,
                                 settings.method == Method::cg && !uses_own_multigrid(settings))),
      solver_(system_.jacobian, settings, system_.symmetric),
      update_("newton::update", model.rows()),
      effort_(effort) {}

NewtonResult Newton::solve(const Step& step, const Vector& pressure) {
  const Forcing& forcing = parameters_.forcing;
  double tolerance = forcing.adaptive ? forcing.weakest : forcing.tolerance;
  double norm = 0;
  SolveResult linear;

  for (int k = 0; k < parameters_.max_iterations; ++k) {
    const double previous_norm = std::exchange(norm, assemble_at(step, pressure));
    if (norm < parameters_.tolerance && k >= parameters_.min_iterations) return {k, norm, ""};
    if (!(norm <= parameters_.max_norm)) {
      return {k, norm,
              "the norm is above maxAllowedResidualNorm. In cells without pore space, "
              "minNormalizer scales it"};
    }
    if (k > 0) {
      if (!search_line(step, pressure, k, previous_norm, norm))
        return {k, norm, "the line search found no smaller residual"};
      tolerance = next_tolerance(forcing, tolerance, norm / previous_norm);
    }

    // An update that misses its tolerance may still do, and the next residual will tell.
    linear = solve_for_update(step, pressure, k, tolerance);
    if (!(linear.residual < 1)) {
      if (norm < parameters_.tolerance) return {k, norm, ""};  // Only newtonMinIter asked for it.
      return {k, norm, in_words(linear)};
    }
    move(1, pressure);
    if (has_forbidden_pressure(pressure)) {
      return {k + 1, norm, "a pressure became negative, and allowNegativePressure is 0"};
    }
  }
  std::string failure = "newtonMaxIter was reached";
  if (!linear.converged()) failure += ", and " + in_words(linear);
  if (const Well* well = surroundings_.wells.wavering()) {
    failure += fmt::format(", while '{}' kept switching its control", well->name);
    if (parameters_.line_search.action != LineSearchAction::none)
      failure += "; lineSearchAction=\"None\" may settle it";
  }
  return {parameters_.max_iterations, norm, failure};
}

double Newton::assemble_at(const Step& step, const ConstVector& pressure) {
  const device::Phase phase("assembly", effort_.assembly_seconds);
  auto& [conditions, boundary, wells, datum] = surroundings_;
  if (conditions.follow_pressure()) conditions.update(step.end, pressure);
  assemble(model_, step, pressure, system_);
  boundary.assemble(model_, step, pressure, system_);
  const double of_wells = wells.assemble(step, pressure, system_);
  return std::hypot(residual_norm(step, system_, parameters_), of_wells);
}

/// If the norm has grown, shrinks the last update until it has not. False if the step must fail.
bool Newton::search_line(const Step& step, const Vector& pressure, int iteration,
                         double previous_norm, double& norm) {
  const LineSearchParameters& search = parameters_.line_search;
  if (search.action == LineSearchAction::none || iteration < search.first_iteration ||
      norm <= previous_norm * search.residual_factor) {
    return true;
  }
  double applied = 1;
  for (int cut = 0; cut < search.max_cuts; ++cut) {
    const double shorter = applied * search.cut_factor;
    move(shorter - applied, pressure);
    applied = shorter;
    norm = assemble_at(step, pressure);
    if (norm < previous_norm) return true;
  }
  return search.action != LineSearchAction::require;
}

SolveResult Newton::solve_for_update(const Step& step, const ConstVector& pressure, int iteration,
                                     double tolerance) {
  if (observer_) std::exchange(observer_, nullptr)(model_.pattern, system_);
  const GlobalIndex earlier_setups = solver_.setups();
  {
    const device::Phase phase("setup", effort_.setup_seconds);
    surroundings_.datum.prepare(step, pressure, system_, surroundings_.wells.gross_rate());
    solver_.update();
  }
  const device::Phase phase("solve", effort_.solve_seconds);
  const SolveResult result = solver_.solve(system_.rhs, update_, tolerance, iteration);
  effort_.setups += solver_.setups() - earlier_setups;
  ++effort_.newton_iterations;
  effort_.linear_iterations += result.iterations;
  if (!result.converged() && ++effort_.missed_linear_tolerances <= misses_to_log) {
    warn("{}", in_words(result));
  }

  surroundings_.datum.apply(update_);
  set_pinned_updates(step, pressure, update_);
  surroundings_.wells.find_update(step, update_);
  reach_ = 1;
  if (const double limit = parameters_.max_pressure_change; limit > 0) {
    reach_ = std::min(
        1.0, limit / extremes(model_.comm(), update_.slice(0, model_.cells())).magnitude());
  }
  return result;
}

void Newton::move(double fraction, const Vector& pressure) const {
  axpby(fraction * reach_, update_.slice(0, model_.cells()), 1, pressure.slice(0, model_.cells()));
  model_.halo().exchange(pressure);
  surroundings_.wells.move(fraction * reach_);
}

bool Newton::has_forbidden_pressure(const ConstVector& pressure) const {
  if (!parameters_.allow_negative_well_pressure && surroundings_.wells.has_negative_pressure())
    return true;
  return !parameters_.allow_negative_pressure &&
         extremes(model_.comm(), pressure.slice(0, model_.cells())).min < 0;
}

}  // namespace flow3d
