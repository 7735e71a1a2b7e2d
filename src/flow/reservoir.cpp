#include "flow/reservoir.hpp"

#include <algorithm>

#include "core/log.hpp"

namespace flow3d {

double MassBalance::error() const {
  const double scale = std::max(initial, inflow);
  return scale > 0 ? (present - initial - (inflow - outflow)) / scale : 0;
}

Reservoir::Reservoir(const Mesh& mesh, const InitialFields& fields, const Case& input,
                     const SolverSettings& settings, EmptySets empty_sets)
    : model_(make_model(mesh, fields, input)),
      conditions_(mesh, input, empty_sets),
      newton_(model_, input.newton, settings),
      pressure_(with_ghosts("reservoir::pressure", fields.pressure, model_.halo())),
      trial_pressure_("reservoir::trial_pressure", pressure_.size()),
      mass_("reservoir::mass", model_.owned()),
      inflow_("reservoir::inflow", model_.owned()),
      step_{0, pressure_, mass_, conditions_.pinned_pressure(), conditions_.withdrawal()} {
  compute_mass(model_, pressure_, mass_);
  balance_.initial = balance_.present = sum(model_.comm(), mass_);
}

NewtonResult Reservoir::attempt(double time, double dt) {
  step_.dt = dt;
  conditions_.set_time(time + dt);
  copy(pressure_, trial_pressure_);
  return newton_.solve(step_, trial_pressure_);
}

void Reservoir::accept() {
  compute_inflow(model_, step_, trial_pressure_, inflow_);
  const double net = sum(model_.comm(), inflow_);
  const double both_ways = absolute_sum(model_.comm(), inflow_);
  balance_.inflow += (both_ways + net) / 2;
  balance_.outflow += (both_ways - net) / 2;

  copy(trial_pressure_, pressure_);
  compute_mass(model_, pressure_, mass_);
  balance_.present = sum(model_.comm(), mass_);
  if (!warned_of_mass_ && extremes(model_.comm(), mass_).min < 0) {
    warned_of_mass_ = true;
    warn(
        "a cell's mass is negative: its pressure is too low for the linear laws of density and "
        "porosity, so the answer is not physical");
  }
}

}  // namespace flow3d
