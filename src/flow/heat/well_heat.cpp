#include "flow/heat/well_heat.hpp"

namespace flow3d {
namespace {

/// A well's row is in kg K, and this makes it J, like a cell's. The fluid's own capacity may be 0.
constexpr double row_capacity = 4200;

/// In kg. In a steady state a well stores nothing, and without flow it would have no equation.
constexpr double least_mass = 1e-9;

ThermalFactors factors_at(const ThermalFluid& fluid, double T) {
  return thermal_factors(law_of(fluid), T, T);
}

}  // namespace

WellHeat::WellHeat(Wells& wells, const Case& input)
    : wells_(wells),
      input_(input),
      old_(input.wells.size()),
      powers_(input.wells.size()),
      tilts_(input.wells.size()),
      by_T_(wells.jacobian_),
      transport_(by_T_),
      by_p_(by_T_),
      mass_by_T_(by_T_),
      rhs_(wells.rhs_),
      residual_(wells.by_cell_) {
  for (Well& well : wells.wells_) well = at_temperature(well, well.thermal.temperature);
}

void WellHeat::set_fluids(const ConstVector& T) {
  if (input_.wells.empty()) return;
  T_ = wells_.reader_.read(wells_.space_, T);
  for (std::size_t k = 0; k < wells_.fluids_.size(); ++k) {
    const Region& region = input_.regions[wells_.completions_[k].region];
    wells_.fluids_[k] = at_temperature(region.material.fluid, region.thermal.fluid, T_[k]);
  }
  for (std::size_t w = 0; w < input_.wells.size(); ++w) {
    const Well& well = input_.wells[w];
    wells_.wells_[w].fluid = at_temperature(well.fluid, well.thermal, temperature_of(w));
  }
}

void WellHeat::note_temperatures(std::vector<WellState>& states) const {
  for (std::size_t w = 0; w < states.size(); ++w) states[w].temperature = temperature_of(w);
}

void WellHeat::settle(std::vector<WellState>& states, const Vector& T) {
  set_fluids(T);
  SparseUpdate changes = rhs_;
  for (std::size_t w = 0; w < states.size(); ++w) {
    const std::size_t first = wells_.first_[w];
    const std::size_t end = wells_.first_[w + 1];
    double mean = 0;
    for (std::size_t k = first; k < end; ++k) mean += T_[k] / static_cast<double>(end - first);
    const double fresh = input_.wells[w].controls.injection_temperature.value_or(mean);
    old_[w] = states[w].shut ? mean : states[w].temperature.value_or(fresh);
    states[w].temperature = old_[w];
    changes.add(wells_.slots_[first].well, old_[w]);
  }
  changes.apply(wells_.space_, T);
}

// The derivatives of the control, weight and perforation equations of flow/wells/wellbore.hpp.
WellHeat::Tilts WellHeat::find_tilts(std::size_t w) const {
  const Well& well = wells_.wells_[w];
  const WellState& state = wells_.trial_[w];
  const Vec3& gravity = input_.gravity;
  const ThermalFactors bore = factors_at(well.thermal, temperature_of(w));
  const auto rho = [&](int e) { return density(well.fluid, state.p[e]); };
  const auto G = [&](int e) { return potential(well, gravity, e); };

  Tilts tilts{std::vector<double>(well.elements()), 0, {}};
  if (state.control == Control::bhp) {
    const double dG = reference_potential(well, gravity) - G(0);
    tilts.p[0] = bore.expansion * rho(0).value * dG / (1 + rho(0).slope * dG);
  } else if (state.control == Control::rate && !well.controls.rate_at_surface) {
    tilts.top = -bore.expansion * state.q[0];
  }
  for (int e = 1; e < well.elements(); ++e) {
    const double half = 0.5 * (G(e - 1) - G(e));
    tilts.p[e] = (bore.expansion * (rho(e - 1).value + rho(e).value) * half +
                  (1 - rho(e - 1).slope * half) * tilts.p[e - 1]) /
                 (1 + rho(e).slope * half);
  }
  for (std::size_t m = 0; m < well.perforations.size(); ++m) {
    const std::size_t k = wells_.first_[w] + m;
    const Flux& Q = wells_.reduced_[w].flows[m];
    const int e = well.perforations[m].element;
    const double dG = dot(gravity, well.perforations[m].point) - G(e);
    const ThermalFactors cell =
        factors_at(input_.regions[wells_.completions_[k].region].thermal.fluid, T_[k]);
    tilts.flows.push_back({std::max(Q.value, 0.0) * cell.thinning,
                           std::min(Q.value, 0.0) * bore.thinning +
                               Q.conductance * bore.expansion * rho(e).value * dG});
  }
  return tilts;
}

void WellHeat::add_terms(std::size_t w, double dt) {
  const Well& well = wells_.wells_[w];
  const ReducedWell& reduced = wells_.reduced_[w];
  const Tilts& tilts = tilts_[w];
  const Wells::Slots& own = wells_.slots_[wells_.first_[w]];
  const double has_row = reduced.diagonal != 0 ? 1 : 0;
  const double T_w = temperature_of(w);

  // R += weight (T_row - T_other), with the weight fixed.
  const auto mix = [&](int row, int own_entry, int other_entry, double weight, double difference) {
    rhs_.add(row, -weight * difference);
    for (SparseUpdate* matrix : {&by_T_, &transport_}) {
      matrix->add(own_entry, weight);
      matrix->add(other_entry, -weight);
    }
  };
  double mass = 0;
  for (int e = 0; e < well.elements(); ++e) {
    mass += well.volume(e) * well.fluid.density;
    mass_by_T_.add(own.well_well, has_row * reduced.storage[e] * tilts.p[e]);
  }
  mass_by_T_.add(own.well_well, -has_row * dt * tilts.top);
  mix(own.well, own.well_well, -1, row_capacity * std::max(mass, least_mass), T_w - old_[w]);

  double head = 0;
  for (const Flux& Q : reduced.flows) head -= Q.value;
  const double from_head = head > 0 && well.controls.injector ? dt * row_capacity : 0;
  const double head_difference = T_w - well.controls.injection_temperature.value_or(T_w);
  mix(own.well, own.well_well, -1, from_head * head, head_difference);

  // T_w is far from linear in flows that start or stop, and through the column's weight it would
  // make the controls switch for ever. Then its equation takes the flows as they are.
  const bool follows_flows = wells_.has_moved_ && wells_.switches_ == 0;
  powers_[w] = 0;
  for (std::size_t m = 0; m < reduced.flows.size(); ++m) {
    const std::size_t k = wells_.first_[w] + m;
    const Wells::Slots& at = wells_.slots_[k];
    const Flux& Q = reduced.flows[m];
    const int e = well.perforations[m].element;
    const double Q_by_cell = tilts.flows[m].by_cell;
    const double Q_by_well = tilts.flows[m].by_well + Q.by_pj * tilts.p[e];

    // R += factor dQ, where dQ is the change that the updates make.
    const auto add_flow = [&](int row, int cell_entry, int well_entry, double factor) {
      rhs_.add(row, -factor * Q.by_pj * reduced.shift[e]);
      by_p_.add(cell_entry, factor * Q.by_pi);
      by_p_.add(well_entry, factor * Q.by_pj * reduced.gain[e] * has_row);
      by_T_.add(cell_entry, factor * Q_by_cell);
      by_T_.add(well_entry, factor * Q_by_well);
    };
    const double into_cell = Q.value < 0 ? dt * input_.heat.value().capacity : 0;
    const double into_well = Q.value > 0 ? dt * row_capacity : 0;
    const double difference = T_[k] - T_w;
    mix(at.cell, at.cell_cell, at.cell_well, -into_cell * Q.value, difference);
    residual_.add(at.cell, -into_cell * Q.value * difference);
    add_flow(at.cell, at.cell_cell, at.cell_well, -into_cell * difference);
    mix(at.well, at.well_well, at.well_cell, into_well * Q.value, -difference);
    if (follows_flows)
      add_flow(at.well, at.well_cell, at.well_well,
               -into_well * difference - from_head * head_difference);

    mass_by_T_.add(at.cell_cell, dt * Q_by_cell);
    mass_by_T_.add(at.cell_well, dt * Q_by_well);
    mass_by_T_.add(at.well_cell, -has_row * dt * Q_by_cell);
    mass_by_T_.add(at.well_well, -has_row * dt * Q_by_well);
    powers_[w] -= Q.value * enthalpy(input_.heat.value(), Q.value > 0 ? T_[k] : T_w);
  }
}

void WellHeat::assemble(const EnergyAssembly& assembly) {
  for (std::size_t w = 0; w < tilts_.size(); ++w) {
    tilts_[w] = find_tilts(w);
    add_terms(w, assembly.step.dt);
  }
  const Space& space = wells_.space_;
  const auto& [energy, energy_by_pressure, mass_by_temperature] = assembly.system;
  by_T_.apply(space, energy.jacobian.values);
  transport_.apply(space, energy.symmetric.value().values);
  by_p_.apply(space, energy_by_pressure.values);
  mass_by_T_.apply(space, mass_by_temperature.values);
  rhs_.apply(space, energy.rhs);
  residual_.apply(space, energy.residual);
}

void WellHeat::substitute(double dt, const ConstVector& update) {
  if (input_.wells.empty()) return;
  const std::vector<double> dT = wells_.reader_.read(wells_.space_, update);
  for (std::size_t w = 0; w < tilts_.size(); ++w) {
    if (wells_.trial_[w].shut) continue;
    ReducedWell& reduced = wells_.reduced_[w];
    const Tilts& tilts = tilts_[w];
    const double dT_w = dT[wells_.first_.back() + w];
    reduced.top_shift += tilts.top * dT_w;
    for (std::size_t e = 0; e < tilts.p.size(); ++e) reduced.shift[e] += tilts.p[e] * dT_w;
    for (std::size_t m = 0; m < tilts.flows.size(); ++m) {
      reduced.mass[input_.wells[w].perforations[m].element] -=
          dt * (tilts.flows[m].by_cell * dT[wells_.first_[w] + m] + tilts.flows[m].by_well * dT_w);
    }
  }
}

void WellHeat::widen(Extremes& range) const {
  for (std::size_t w = 0; w < old_.size(); ++w) {
    const double injected = input_.wells[w].controls.injection_temperature.value_or(old_[w]);
    range = {std::min({range.min, old_[w], injected}), std::max({range.max, old_[w], injected})};
  }
}

}  // namespace flow3d
