// The steady state: steps without storage, under the conditions of the end time.

#include "flow/reservoir.hpp"

namespace flow3d {
namespace {

/// A step of 1 s then lasts for billions of years. With no heat capacity at all, an insulated
/// region would have no temperature.
constexpr double least_heat_storage = 1e-17;

}  // namespace

void make_steady(Case& input) {
  const Schedule& schedule = input.schedule;
  if (!(schedule.start < schedule.end && schedule.end < Schedule().end)) {
    throw bad_input(
        schedule.where,
        "--steady takes the conditions at the end time; give a maxTime after the start");
  }
  for (const Aquifer& aquifer : input.aquifers) {
    if (!aquifer.faces.acts_in({schedule.start, schedule.end})) continue;
    throw bad_input(aquifer.faces.where,
                    "an aquifer's flow depends on its past, and has no steady state; for --steady, "
                    "give its faces a pressure instead");
  }
  input.is_steady = true;
  // The residual norm measures mass against that in the cells, and means nothing without time.
  input.newton.tolerance = input.newton.max_norm = HUGE_VAL;
  input.newton.limit_is_given = false;
}

// The datum keeps a closed region's mean of `level`. With the weights dm/dp, and the pressure at
// which each cell would hold its first mass, the region keeps its mass.
void Reservoir::weigh_cells(const std::vector<double>& kept_mass, const Vector& level) {
  fill(space(), trial_pressure_, atmosphere);
  axpby(space(), 1, pressure_, 1, trial_pressure_);
  compute_mass(model_, trial_pressure_, inflow_);
  compute_mass(model_, pressure_, mass_);
  const std::vector<double> raised = to_host(inflow_);
  std::vector<double> weights = to_host(mass_);
  std::vector<double> p = to_host(pressure_);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double mass = weights[i];
    if (raised[i] > mass) p[i] += atmosphere * (kept_mass[i] - mass) / (raised[i] - mass);
    weights[i] = raised[i] - mass + 1e-12 * mass;
  }
  copy_in(weights, mass_);
  copy_in(p, level);
}

// Newton leaves an error in proportion to a step's change, so steps are taken until one changes
// next to nothing.
NewtonResult Reservoir::settle_without_storage() {
  constexpr int most_steps = 12;
  constexpr double least_change = 1e-6;  // Of a field's range.
  const auto is_settled = [&](const ConstVector& before, const ConstVector& after) {
    const Extremes range = extremes(space(), model_.comm(), after);
    copy(space(), before, inflow_);
    axpby(space(), 1, after, -1, inflow_);
    return extremes(space(), model_.comm(), inflow_).magnitude() <=
           least_change * (range.max - range.min) +
               pressure_resolution * std::max(range.magnitude(), atmosphere);
  };

  const std::vector<double> kept_mass = to_host(mass_);
  const std::vector<double> pore_volume = to_host(model_.pore_volume);
  const Vector level("reservoir::level", pressure_.size());
  step_.old_pressure = level;
  if (heat_) heat_->set_storage(least_heat_storage);
  NewtonResult result;
  bool has_settled = false;
  for (int step = 0; step < most_steps && !has_settled; ++step) {
    copy_in(pore_volume, model_.pore_volume);
    weigh_cells(kept_mass, level);
    fill(space(), model_.pore_volume, 0);
    result = attempt(moment_before(input_.schedule.end), 1);
    if (!result.converged()) break;
    const std::vector<ConstVector> before = fields();
    has_settled = std::equal(before.begin(), before.end(), trial_fields().begin(), is_settled);
    state_.balance = {};
    if (heat_) state_.energy.emplace();
    accept();
  }
  copy_in(pore_volume, model_.pore_volume);
  step_.old_pressure = pressure_;
  if (heat_) heat_->set_storage(1);
  take_stock();
  if (result.converged())
    result.failure = has_settled ? find_unphysical_state() : "the fields did not settle";
  return result;
}

// Pseudo-transient continuation: with storage, ever longer steps keep Newton near its answer.
void Reservoir::approach_steady_state() {
  constexpr int most_attempts = 100;
  constexpr double longest = 1e13;  // s
  double dt = 1;
  for (int k = 0; k < most_attempts && dt < longest; ++k) {
    const bool has_converged = attempt(moment_before(input_.schedule.end), dt).converged();
    if (has_converged) accept();
    dt *= has_converged ? 3 : 0.1;
  }
}

NewtonResult Reservoir::find_steady_state() {
  NewtonResult result = settle_without_storage();
  if (!result.converged()) {
    approach_steady_state();
    result = settle_without_storage();
  }
  state_.balance.initial = state_.balance.present;
  if (state_.energy) state_.energy->initial = state_.energy->present;
  state_.withdrawn.assign(state_.withdrawn.size(), 0);
  return result;
}

}  // namespace flow3d
