#include "flow/newton.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/log.hpp"
#include "runtime/termination.hpp"

namespace flow3d {
namespace {

constexpr int misses_to_log = 3;

/// The iterations allowed beyond newtonMaxIter, since the error test is stricter than GEOS's test.
constexpr int most_extra_iterations = 30;

/// The first two linear solves of a step get an initial guess from the same solves of earlier
/// steps. Each guess costs four vectors, and a third gains nothing on SPE10.
constexpr int iterations_with_a_guess = 2;

/// The most times that one Newton iteration may switch well controls and solve again.
constexpr int most_revisions = 20;

/// The linear tolerance of a solve that only serves to estimate the error. Multigrid reduces the
/// error about as fast as the residual. Other preconditioners reduce smooth errors last.
double checking_tolerance(const SolverSettings& settings) {
  return settings.preconditioner == Preconditioning::amg ? 1e-2 : 1e-5;
}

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

Newton::Newton(Discretisation& equations, SourceTerms& sources, const NewtonParameters& parameters,
               const SolverPlan& plan, SolverEffort& effort)
    : equations_(equations),
      model_(equations.model()),
      sources_(sources),
      parameters_(parameters),
      solver_(equations.system().jacobian, equations.adapt(plan), equations.system().symmetric),
      effort_(effort) {
  for (int k = 0; plan.reuse && k < iterations_with_a_guess; ++k)
    guesses_.push_back(std::make_unique<InitialGuess>(solver_.matrix()));
}

NewtonResult Newton::solve(const Step& step, const Vector& pressure) {
  const Forcing& forcing = parameters_.forcing;
  level_ = std::max(range_in_cells(pressure).magnitude(), atmosphere);
  Progress now;
  now.tolerance = forcing.adaptive ? forcing.weakest : forcing.tolerance;
  for (; may_go_on(now); ++now.iteration) {
    stop_if_signalled(model_.comm());
    if (std::optional<NewtonResult> end = assemble_and_test(step, pressure, now)) return *end;
    if (std::optional<NewtonResult> end = solve_and_update(step, pressure, now)) return *end;
  }
  std::string failure = fmt::format("{} Newton iterations were not enough", now.iteration);
  if (!now.linear.converged()) failure += ", and " + in_words(now.linear);
  return now.failed(failure);
}

bool Newton::may_go_on(const Progress& now) const {
  const int extra = now.iteration - parameters_.max_iterations;
  const bool deserves_more = now.met_at || !parameters_.limit_is_given;
  return extra < 0 || (extra < most_extra_iterations && deserves_more && now.linear.converged());
}

std::optional<NewtonResult> Newton::assemble_and_test(const Step& step, const Vector& pressure,
                                                      Progress& now) {
  const int switches = sources_.wells.switches();
  now.previous = std::exchange(now.residual, assemble_at(step, pressure));

  if (!std::isfinite(now.residual.norm)) return now.failed("the residual is not finite");
  if (now.residual.norm > parameters_.max_norm)
    return now.failed("the norm is above maxAllowedResidualNorm");

  // A switch of controls changes the equations, so the error estimate must start again.
  now.same_equations = now.iteration > 0 && sources_.wells.switches() == switches;
  if (!now.same_equations) now.error = {};
  now.error.note_residuals(now.previous.pressure, now.residual.pressure);
  now.norm_is_met = now.residual.norm < parameters_.tolerance;
  if (now.iteration < parameters_.min_iterations) return std::nullopt;

  if (now.norm_is_met && !now.met_at) now.met_at = now.iteration;
  const bool is_accurate =
      (now.norm_is_met && now.error.is_small()) || now.error.is_rounding(now.norm_is_met);
  if (now.linear.converged() && is_accurate) return now.converged();
  return std::nullopt;
}

std::optional<NewtonResult> Newton::solve_and_update(const Step& step, const Vector& pressure,
                                                     Progress& now) {
  Residual& residual = now.residual;
  if (now.same_equations) {
    if (!search_line(step, pressure, now.iteration, now.previous, residual))
      return now.failed("the line search found no smaller residual");
    if (now.previous.norm > 0) {
      now.tolerance =
          next_tolerance(parameters_.forcing, now.tolerance, residual.norm / now.previous.norm);
    }
  }
  const bool only_checks = now.same_equations && now.norm_is_met;
  const double first_tolerance =
      only_checks ? std::max(now.tolerance, checking_tolerance(solver_.settings())) : now.tolerance;
  const bool after_a_miss = !now.linear.converged();
  const int switches = sources_.wells.switches();
  now.linear =
      solve_with_controls(step, pressure, now.iteration, now.tolerance, first_tolerance, residual);
  if (sources_.wells.switches() != switches) now.error = {};
  if (!now.linear.converged()) {
    // If the right-hand side is only rounding error, the missed tolerance does not matter.
    if (residual.norm == 0 && residual.pressure == 0 && !after_a_miss) return now.converged();
    if (!(now.linear.residual < 1)) return now.failed(in_words(now.linear));
  }
  take_update(step, pressure, now.error);
  if (!has_forbidden_pressure(pressure)) return std::nullopt;
  ++now.iteration;
  return now.failed("a pressure became negative, and allowNegativePressure is 0");
}

Residual Newton::assemble_at(const Step& step, const ConstVector& pressure) {
  const device::Phase phase("assembly", effort_.assembly_seconds);
  auto& [conditions, boundary, wells, datum] = sources_;
  if (conditions.follow_pressure()) conditions.update(step.span, pressure);
  const auto show = [&] {
    if (observer_) std::exchange(observer_, nullptr)(model_.pattern, equations_.system());
  };
  double of_wells = 0;
  do {
    equations_.assemble(step, pressure);
    boundary.assemble(model_, step, pressure, equations_.mass());
    of_wells = wells.assemble(step, pressure, equations_.mass());
    if (!equations_.adds_unknowns()) show();  // It is whole, and the datum has not yet changed it.
  } while (!datum.prepare(step, pressure, equations_.mass(), wells));
  Residual residual = equations_.complete(step, pressure, level_, parameters_);
  show();
  residual.norm = std::hypot(residual.norm, of_wells);
  return residual;
}

/// If the norm has grown, shrinks the last update until it has not. False if the step must fail.
bool Newton::search_line(const Step& step, const Vector& pressure, int iteration, Residual previous,
                         Residual& residual) {
  const LineSearchParameters& search = parameters_.line_search;
  // The norm may rise while the error shrinks: below its tolerance, or in a cell of little mass.
  // And moving heat upsets a mass equation that was met.
  const bool norm_is_met = residual.norm < parameters_.tolerance;
  if (search.action == LineSearchAction::none || iteration < search.first_iteration ||
      residual.norm <= previous.norm * search.residual_factor ||
      residual.pressure <= (norm_is_met ? 1 : 0.1) * previous.pressure ||
      residual.energy < previous.energy) {
    return true;
  }
  double applied = 1;
  for (int cut = 0; cut < search.max_cuts; ++cut) {
    const double shorter = applied * search.cut_factor;
    move(shorter - applied, pressure);
    applied = shorter;
    residual = assemble_at(step, pressure);
    if (residual.norm < previous.norm) return true;
  }
  return norm_is_met || search.action != LineSearchAction::require;
}

/// An update that breaks a well's limit can be far too large. So it is discarded, the well switches
/// control, and the system is solved again at the same pressure. `residual` is updated to match.
SolveResult Newton::solve_with_controls(const Step& step, const ConstVector& pressure,
                                        int iteration, double tolerance, double first_tolerance,
                                        Residual& residual) {
  SolveResult linear = solve_linear(iteration, first_tolerance);
  for (int revision = 0; revision < most_revisions; ++revision) {
    // With too little storage to take up the wells' net rate, the system is all but singular.
    const bool is_stuck = !linear.converged() && !(linear.residual < 0.01);
    const bool switched =
        is_stuck && revision < most_revisions / 4 &&
        sources_.wells.switch_to_bhp(sum(model_.space(), model_.comm(), equations_.mass().rhs));
    if (!switched && (!(linear.residual < 1) || !revise_controls(step, pressure))) return linear;
    residual = assemble_at(step, pressure);
    linear = solve_linear(iteration, tolerance);
  }
  revise_controls(step, pressure);
  return linear;
}

SolveResult Newton::solve_linear(int iteration, double tolerance) {
  const GlobalIndex earlier_setups = solver_.setups();
  {
    const device::Phase phase("setup", effort_.setup_seconds);
    solver_.refresh();
  }
  const device::Phase phase("solve", effort_.solve_seconds);
  InitialGuess* guess =
      iteration < static_cast<int>(guesses_.size()) ? guesses_[iteration].get() : nullptr;
  const Vector b = equations_.system().rhs;
  const Vector x = equations_.solution();
  const bool has_guess = guess != nullptr && guess->find(b, x);
  const SolveResult result =
      solver_.solve(b, x, {tolerance, has_guess ? Start::from_x : Start::from_zero});
  if (guess != nullptr && result.converged() && result.iterations > 0) guess->remember(x);
  equations_.substitute_back();

  if (solver_.position() > fallbacks_logged_) {
    fallbacks_logged_ = solver_.position();
    warn("for a while, the solver falls back to {}, since {}", describe(solver_.settings()),
         solver_.fallback_reason());
  }
  effort_.setups += solver_.setups() - earlier_setups;
  ++effort_.newton_iterations;
  effort_.linear_iterations += result.iterations;
  if (!result.converged() && ++effort_.missed_linear_tolerances <= misses_to_log) {
    warn("{}", in_words(result));
  }
  return result;
}

/// Adds the datum shift, the Dirichlet cells and the wells' own unknowns to the update. Returns
/// true if the completed update makes a well switch its control.
bool Newton::revise_controls(const Step& step, const ConstVector& pressure) {
  const Vector& update = equations_.update();
  const double rise = sources_.datum.apply(step, pressure, update);
  set_dirichlet_updates(model_.space(), step, pressure, update);
  equations_.follow(step);
  sources_.wells.find_update(step, update);
  return sources_.wells.revise_controls(rise);
}

void Newton::take_update(const Step& step, const Vector& pressure, ErrorEstimate& error) {
  const double size = range_in_cells(equations_.update()).magnitude();
  const double limit = parameters_.max_pressure_change;
  damping_ = limit > 0 ? std::min(1.0, limit / size) : 1;
  move(1, pressure);

  const Vector& change = equations_.mass().residual;  // Scratch space until the next assembly.
  copy(model_.space(), pressure.slice(0, model_.cells()), change);
  axpby(model_.space(), -1, step.old_pressure.slice(0, model_.cells()), 1, change);
  level_ = std::max(range_in_cells(pressure).magnitude(), atmosphere);
  const double resolution = pressure_resolution * level_;
  const double allowed = newton_accuracy * range_in_cells(change).magnitude() + resolution;
  const UpdateSize others = equations_.update_size();
  error.note_update(
      std::max({size / allowed, sources_.wells.update_size(allowed, resolution), others.relative}),
      std::max(allowed, others.allowed));
}

Extremes Newton::range_in_cells(const ConstVector& values) const {
  return extremes(model_.space(), model_.comm(), values.slice(0, model_.cells()));
}

void Newton::move(double fraction, const Vector& pressure) const {
  axpby(model_.space(), fraction * damping_, equations_.update().slice(0, model_.cells()), 1,
        pressure.slice(0, model_.cells()));
  model_.halo().exchange(model_.space(), pressure);
  sources_.wells.move(fraction * damping_);
  equations_.move(fraction * damping_);
}

bool Newton::has_forbidden_pressure(const ConstVector& pressure) const {
  if (!parameters_.allow_negative_well_pressure && sources_.wells.has_negative_pressure())
    return true;
  return !parameters_.allow_negative_pressure && range_in_cells(pressure).min < 0;
}

}  // namespace flow3d
