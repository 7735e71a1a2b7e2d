#include "flow/wells.hpp"

#include <utility>

#include "core/log.hpp"

namespace flow3d {
namespace {

std::vector<GlobalIndex> rows_to_probe(const Pattern& pattern) {
  std::vector<GlobalIndex> rows = pattern.perforated_rows;
  rows.insert(rows.end(), pattern.well_rows.begin(), pattern.well_rows.end());
  return rows;
}

}  // namespace

Wells::Wells(const Model& model, const Case& input, std::vector<Completion> completions,
             const ConstVector& pressure)
    : gravity_(input.gravity),
      wells_(input.wells),
      has_pins_(!input.pins.empty()),
      completions_(std::move(completions)),
      first_{0},
      probe_(model.pattern.matrix.rows, rows_to_probe(model.pattern)),
      targets_(wells_.size()),
      warned_(wells_.size()),
      updates_(wells_.size()),
      reduced_(wells_.size()) {
  for (const Region& region : input.regions) fluids_.push_back(region.material.fluid);
  for (const Well& well : wells_) {
    first_.push_back(first_.back() + well.perforations.size());
    trial_.push_back({{}, {}, well.controls.first_control});
  }
  find_slots(model.pattern);
  guess(std::max(input.schedule.start, 0.0), pressure);
  trial_ = accepted_;
}

void Wells::find_slots(const Pattern& pattern) {
  const Distribution& rows = pattern.matrix.rows;
  EntryFinder entries(pattern.matrix);
  const auto entry = [&](GlobalIndex row, GlobalIndex column) {
    return rows.owns(row) ? jacobian_.slot(entries.find(row, column)) : -1;
  };
  const auto element = [&](GlobalIndex row) {
    return rows.owns(row) ? rhs_.slot(static_cast<int>(row - rows.first())) : -1;
  };
  for (std::size_t k = 0; k < completions_.size(); ++k) {
    slots_.push_back({element(pattern.perforated_rows[k])});
  }
  by_cell_ = rhs_;
  for (std::size_t k = 0; k < completions_.size(); ++k) {
    const GlobalIndex cell = pattern.perforated_rows[k];
    const GlobalIndex well = pattern.well_rows[completions_[k].well];
    slots_[k] = {slots_[k].cell,    element(well),     entry(cell, cell),
                 entry(cell, well), entry(well, cell), entry(well, well)};
  }
  symmetric_ = jacobian_;
}

std::vector<Contact> Wells::contacts_of(std::size_t well, const std::vector<double>& p) const {
  std::vector<Contact> contacts;
  for (std::size_t k = first_[well]; k < first_[well + 1]; ++k) {
    contacts.push_back(contact_at(completions_[k].index, fluids_[completions_[k].region], p[k]));
  }
  return contacts;
}

/// For each perforation, the update of its cell if that is pinned, and otherwise NaN.
std::vector<double> Wells::known_updates(const Step& step, const std::vector<double>& p) const {
  std::vector<double> known =
      has_pins_ ? probe_.read(step.pinned_pressure) : std::vector<double>(p.size(), NAN);
  for (std::size_t k = 0; k < known.size(); ++k) known[k] -= p[k];
  return known;
}

void Wells::guess(double time, const ConstVector& pressure) {
  if (wells_.empty()) return;
  const std::vector<double> p = probe_.read(pressure);
  accepted_.clear();
  for (std::size_t w = 0; w < wells_.size(); ++w) {
    accepted_.push_back(first_guess(wells_[w], gravity_, trial_[w].control,
                                    targets_at(wells_[w].controls, time), contacts_of(w, p)));
  }
}

// As in GEOS, a cut does not restore the control.
void Wells::begin_step(double time, double dt, const ConstVector& pressure) {
  if (time <= 0 && time != std::exchange(last_start_, time)) guess(0, pressure);
  switches_.assign(wells_.size(), 0);
  for (std::size_t w = 0; w < wells_.size(); ++w) {
    targets_[w] = targets_at(wells_[w].controls, time + dt);
    trial_[w] = {accepted_[w].p, accepted_[w].q, trial_[w].control, targets_[w].shut};
  }
}

/// A well that needs no row gets the equation x = 0, at the scale of its neighbours.
void Wells::add_terms(std::size_t well, double dt, const std::vector<double>& known) {
  const ReducedWell& reduced = reduced_[well];
  const bool has_row = reduced.diagonal != 0;
  double scale = 0;
  for (std::size_t k = first_[well]; k < first_[well + 1]; ++k) {
    const Slots& at = slots_[k];
    const Flux& Q = reduced.flows[k - first_[well]];
    const int e = wells_[well].perforations[k - first_[well]].element;
    const double coupling = has_row ? dt : 0;
    scale += dt * Q.conductance;
    if (!std::isnan(known[k])) {
      rhs_.add(at.well, coupling * Q.by_pi * known[k]);
      continue;
    }
    by_cell_.add(at.cell, dt * Q.value);
    rhs_.add(at.cell, -dt * (Q.value + Q.by_pj * reduced.shift[e]));
    jacobian_.add(at.cell_cell, dt * Q.by_pi);
    jacobian_.add(at.cell_well, coupling * Q.by_pj * reduced.gain[e]);
    jacobian_.add(at.well_cell, -coupling * Q.by_pi);
    symmetric_.add(at.cell_cell, dt * Q.conductance);
    symmetric_.add(at.cell_well, -coupling * Q.conductance);
    symmetric_.add(at.well_cell, -coupling * Q.conductance);
  }

  const Slots& own = slots_[first_[well]];
  rhs_.add(own.well, has_row ? reduced.rhs : 0);
  jacobian_.add(own.well_well, has_row ? reduced.diagonal : nonzero_diagonal(scale));
  symmetric_.add(own.well_well, nonzero_diagonal(std::max(scale, reduced.diagonal)));
}

double Wells::assemble(const Step& step, const ConstVector& pressure, const LinearSystem& system) {
  if (wells_.empty()) return 0;
  const std::vector<double> p = probe_.read(pressure);
  const std::vector<double> known = known_updates(step, p);
  double norm = 0;
  for (std::size_t w = 0; w < wells_.size(); ++w) {
    WellState& state = trial_[w];
    const Control control =
        state.shut ? state.control : control_in_force(wells_[w], gravity_, state, targets_[w]);
    switches_[w] += std::exchange(state.control, control) != control ? 1 : 0;
    reduced_[w] =
        reduce(wells_[w], gravity_, targets_[w], step.dt, accepted_[w], state, contacts_of(w, p));
    add_terms(w, step.dt, known);
    norm = std::max(norm, reduced_[w].norm);
  }
  by_cell_.apply(system.residual);
  rhs_.apply(system.rhs);
  jacobian_.apply(system.jacobian.values);
  symmetric_.apply(system.symmetric ? system.symmetric->values : Vector());
  return norm;
}

void Wells::find_update(const Step& step, const ConstVector& update) {
  if (wells_.empty()) return;
  const std::vector<double> dp = probe_.read(update);
  for (std::size_t w = 0; w < wells_.size(); ++w) {
    updates_[w] = substitute_back(wells_[w], reduced_[w], step.dt, trial_[w].control,
                                  dp[first_.back() + w], &dp[first_[w]]);
  }
}

void Wells::move(double fraction) {
  for (std::size_t w = 0; w < wells_.size(); ++w) {
    for (int e = 0; e < wells_[w].elements(); ++e) {
      trial_[w].p[e] += fraction * updates_[w].p[e];
      trial_[w].q[e] += fraction * updates_[w].q[e];
    }
  }
}

bool Wells::has_negative_pressure() const {
  return std::any_of(trial_.begin(), trial_.end(), [](const WellState& state) {
    return *std::min_element(state.p.begin(), state.p.end()) < 0;
  });
}

double Wells::gross_rate() const {
  double sum = 0;
  for (const WellState& state : trial_) sum += state.shut ? 0 : std::abs(state.q[0]);
  return sum;
}

const Well* Wells::wavering() const {
  const auto most = std::max_element(switches_.begin(), switches_.end());
  return most != switches_.end() && *most > 2 ? &wells_[most - switches_.begin()] : nullptr;
}

void Wells::warn_of_state(std::size_t well, double time, const std::vector<Flux>& flows) {
  const Well& bore = wells_[well];
  const WellState& state = accepted_[well];
  const double lowest = *std::min_element(state.p.begin(), state.p.end());
  Warned& warned = warned_[well];
  if (!state.shut && density(bore.fluid, lowest).value <= 0) {
    if (std::exchange(warned.of_density, true)) return;
    warn(
        "at {:g} s, the density in '{}' is negative: {:g} Pa is too low for the fluid's linear "
        "law, so the answer is not physical. A compressibility is in 1/Pa",
        time, bore.name, lowest);
  } else if (flows_backwards(bore, state, flows) && !std::exchange(warned.of_backflow, true)) {
    warn(
        "at {:g} s, '{}' flows backwards, at {:g} kg/s: the reservoir is {} its BHP of {:g} Pa at "
        "z = {:g} m. Check those two, or shut it with a statusTableName",
        time, bore.name, std::abs(state.q[0]), bore.controls.injector ? "above" : "below",
        bottom_hole_pressure(bore, gravity_, state), bore.controls.reference_elevation);
  }
}

void Wells::accept(const Step& step, const ConstVector& pressure, const Vector& inflow) {
  if (wells_.empty()) return;
  accepted_ = trial_;
  const std::vector<double> p = probe_.read(pressure);
  const std::vector<double> known = known_updates(step, p);
  for (std::size_t w = 0; w < wells_.size(); ++w) {
    const std::vector<Flux> flows =
        perforation_flows(wells_[w], gravity_, accepted_[w], contacts_of(w, p));
    warn_of_state(w, step.end, flows);
    std::size_t k = first_[w];
    for (const Flux& Q : flows) {
      if (std::isnan(known[k])) by_cell_.add(slots_[k].cell, -step.dt * Q.value);
      ++k;
    }
  }
  by_cell_.apply(inflow);
}

}  // namespace flow3d
