// The steady state: steps without storage, under the conditions of the end time.

#include "flow/reservoir.hpp"

namespace flow3d {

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

// Newton leaves an error in proportion to a step's change, so steps are taken until one changes
// next to nothing.
NewtonResult Reservoir::settle_without_storage() {
  constexpr int most_steps = 8;
  constexpr double least_change = 1e-6;  // Of the range of the pressure.
  MPI_Comm comm = model_.comm();

  // The datum weighs the cells by dm/dp, so that a closed region keeps its mass to first order.
  fill(space(), trial_pressure_, atmosphere);
  axpby(space(), 1, pressure_, 1, trial_pressure_);
  compute_mass(model_, trial_pressure_, inflow_);
  axpby(space(), 1, inflow_, 1e-12 - 1, mass_);

  const std::vector<double> pore_volume = to_host(model_.pore_volume);
  fill(space(), model_.pore_volume, 0);
  NewtonResult result;
  bool has_settled = false;
  for (int step = 0; step < most_steps && !has_settled; ++step) {
    result = attempt(moment_before(input_.schedule.end), 1);
    if (!result.converged()) break;
    const Extremes range = extremes(space(), comm, trial_pressure());
    copy(space(), pressure(), inflow_);
    axpby(space(), 1, trial_pressure(), -1, inflow_);
    has_settled = extremes(space(), comm, inflow_).magnitude() <=
                  least_change * (range.max - range.min) +
                      pressure_resolution * std::max(range.magnitude(), atmosphere);
    state_.balance = {};
    accept();
  }
  copy_in(pore_volume, model_.pore_volume);
  compute_mass(model_, pressure_, mass_);
  if (result.converged())
    result.failure = has_settled ? find_unphysical_state() : "the pressure did not settle";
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
  state_.balance.initial = state_.balance.present = sum(space(), model_.comm(), mass_);
  state_.withdrawn.assign(state_.withdrawn.size(), 0);
  return result;
}

}  // namespace flow3d
