#include "flow/reservoir.hpp"

#include <algorithm>

#include "core/log.hpp"

namespace flow3d {

double MassBalance::error() const {
  const double scale = std::max(initial, inflow);
  return scale > 0 ? (present - initial - (inflow - outflow)) / scale : 0;
}

Reservoir::Reservoir(const Mesh& mesh, const InitialFields& fields, const Case& input,
                     const Layout& layout, const SolverSettings& settings)
    : model_(make_model(mesh, fields, input, layout.completions)),
      pressure_(
          with_ghosts("reservoir::pressure", fields.pressure, model_.halo(), idle_pressure(input))),
      trial_pressure_("reservoir::trial_pressure", pressure_.size()),
      mass_("reservoir::mass", model_.cells()),
      inflow_("reservoir::inflow", model_.cells()),
      surroundings_{{mesh, fields, input, layout, model_.pattern.matrix.halo},
                    {mesh, fields, input, layout},
                    {model_, input, layout.completions, pressure_},
                    {mesh, input}},
      newton_(model_, surroundings_, input.newton, settings, state_.effort),
      step_{0, pressure_, mass_, surroundings_.conditions.pinned_pressure(),
            surroundings_.conditions.withdrawal()} {
  compute_mass(model_, pressure_, mass_);
  state_.time = input.schedule.start;
  state_.balance.initial = state_.balance.present = sum(model_.comm(), mass_);
  if (!std::isfinite(state_.balance.initial)) {  // Any residual would be small beside it.
    throw bad_input(input.grid.where,
                    "the mass of the fluid overflows; check the porosity, the density and the "
                    "mesh's coordinates");
  }
  state_.wells = surroundings_.wells.states();
  state_.drained = surroundings_.boundary.drained;
  state_.source_rates = state_.withdrawn = std::vector<double>(input.sources.size());
}

void Reservoir::restore(const ReservoirState& state, const std::vector<double>& pressure) {
  state_ = state;
  surroundings_.wells.restore(state.wells);
  surroundings_.boundary.drained = state.drained;
  copy_in(pressure, pressure_);
  model_.halo().exchange(pressure_);
  compute_mass(model_, pressure_, mass_);
}

NewtonResult Reservoir::attempt(double time, double dt) {
  step_.dt = dt;
  step_.end = time + dt;
  surroundings_.conditions.update(step_.end, pressure_);
  surroundings_.boundary.begin_step(time, dt);
  surroundings_.wells.begin_step(time, dt, pressure_);
  copy(pressure_, trial_pressure_);
  return newton_.solve(step_, trial_pressure_);
}

void Reservoir::accept() {
  auto& [conditions, boundary, wells, datum] = surroundings_;
  compute_inflow(model_, step_, trial_pressure_, inflow_);
  boundary.accept(model_, step_, trial_pressure_, inflow_);
  wells.accept(step_, trial_pressure_, inflow_);
  const double net = sum(model_.comm(), inflow_);
  const double both_ways = absolute_sum(model_.comm(), inflow_);
  state_.balance.inflow += (both_ways + net) / 2;
  state_.balance.outflow += (both_ways - net) / 2;

  state_.time = step_.end;
  state_.wells = wells.states();
  state_.drained = boundary.drained;
  state_.source_rates = conditions.source_rates();
  for (std::size_t k = 0; k < state_.withdrawn.size(); ++k)
    state_.withdrawn[k] += step_.dt * state_.source_rates[k];

  copy(trial_pressure_, pressure_);
  compute_mass(model_, pressure_, mass_);
  state_.balance.present = sum(model_.comm(), mass_);
  warn_of_suction();
}

void Reservoir::warn_of_suction() {
  // Below this, not even a gauge pressure can be real.
  const double lowest = warned_of_pressure_ ? 0 : extremes(model_.comm(), pressure()).min;
  if (lowest < -atmosphere) {
    warned_of_pressure_ = true;
    warn(
        "the pressure is negative, {:g} Pa at {:g} s. If that is not meant, the sinks take more "
        "than the rock supplies: a positive SourceFlux withdraws, in kg/s",
        lowest, state_.time);
  }
  if (!warned_of_mass_ && extremes(model_.comm(), mass_).min < 0) {
    warned_of_mass_ = true;
    warn(
        "a cell's mass is negative: its pressure is too low for the linear laws of density and "
        "porosity, so the answer is not physical");
  }
}

}  // namespace flow3d
