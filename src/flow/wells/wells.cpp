#include "flow/wells/wells.hpp"

#include <limits>
#include <utility>

#include "flow/convergence.hpp"

namespace flow3d {
namespace {

std::vector<GlobalIndex> rows_to_read(const Pattern& pattern) {
  std::vector<GlobalIndex> rows = pattern.perforated_rows;
  rows.insert(rows.end(), pattern.well_rows.begin(), pattern.well_rows.end());
  return rows;
}

}  // namespace

Wells::Wells(const Model& model, const Case& input, std::vector<Completion> completions,
             const ConstVector& pressure)
    : space_(model.space()),
      gravity_(input.gravity),
      wells_(input.wells),
      has_dirichlet_(!input.dirichlet.empty()),
      completions_(std::move(completions)),
      first_{0},
      reader_(model.pattern.matrix.rows, rows_to_read(model.pattern)),
      targets_(wells_.size()),
      accepted_(wells_.size()),
      updates_(wells_.size()),
      reduced_(wells_.size()) {
  for (const Completion& at : completions_)
    fluids_.push_back(input.regions[at.region].material.fluid);
  for (Well& well : wells_) {
    if (input.is_steady) well.radius = 0;  // So it stores nothing. Its indices are already known.
    first_.push_back(first_.back() + well.perforations.size());
  }
  find_slots(model.pattern);
  guess_missing(std::max(input.schedule.start, 0.0), pressure);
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

std::vector<PerforatedCell> Wells::cells_of(std::size_t well, const std::vector<double>& p) const {
  std::vector<PerforatedCell> contacts;
  for (std::size_t k = first_[well]; k < first_[well + 1]; ++k) {
    contacts.push_back(perforated_cell(completions_[k].index, fluids_[k], p[k]));
  }
  return contacts;
}

/// For each perforation, the update of its cell if that is a Dirichlet cell, and otherwise NaN.
std::vector<double> Wells::known_updates(const Step& step, const std::vector<double>& p) const {
  std::vector<double> known = has_dirichlet_ ? reader_.read(space_, step.dirichlet_pressure)
                                             : std::vector<double>(p.size(), NAN);
  for (std::size_t k = 0; k < known.size(); ++k) known[k] -= p[k];
  return known;
}

void Wells::guess_missing(double time, const ConstVector& pressure) {
  if (wells_.empty()) return;
  const std::vector<double> p = reader_.read(space_, pressure);
  for (std::size_t w = 0; w < wells_.size(); ++w) {
    const WellControls& controls = wells_[w].controls;
    if (!accepted_[w].p.empty()) continue;
    accepted_[w] = first_guess(wells_[w], gravity_, controls.first_control,
                               targets_at(controls, time), cells_of(w, p));
  }
}

void Wells::restore(const std::vector<WellState>& states, double time,
                    const ConstVector& pressure) {
  accepted_ = states;
  guess_missing(time, pressure);
}

// As in GEOS, steps before time 0 only initialise the reservoir. So each step that begins at or
// before 0 starts the wells from a new first guess.
void Wells::begin_step(TimeSpan span, const ConstVector& pressure) {
  if (span.begin <= 0 && span.begin != std::exchange(last_start_, span.begin))
    restore(std::vector<WellState>(wells_.size()), 0, pressure);
  switches_ = 0;
  has_moved_ = false;
  trial_ = accepted_;
  for (std::size_t w = 0; w < wells_.size(); ++w) {
    targets_[w] = targets_at(wells_[w].controls, span.last_moment());
    trial_[w].shut = targets_[w].shut;
  }
}

void Wells::switch_to(std::size_t well, Control control) {
  switches_ += std::exchange(trial_[well].control, control) != control ? 1 : 0;
}

// A well's flow into the reservoir is max(lower bound, min(upper bound, flow at its BHP limit)).
// Newton on a max alone, or on a min alone, is monotone for an M-matrix. So the choices in the min
// settle before any in the max may change, as in Hoffman and Karp's policy iteration.
bool Wells::revise_controls(double rise) {
  std::vector<std::pair<std::size_t, Control>> in_min;
  std::vector<std::pair<std::size_t, Control>> in_max;
  for (std::size_t w = 0; w < wells_.size(); ++w) {
    const WellState& state = trial_[w];
    if (state.shut) continue;
    const Control next = next_control(wells_[w], gravity_, targets_[w], state, updates_[w],
                                      reduced_[w].sensitivity, rise);
    if (next == state.control) continue;
    const Control most = most_inflow_control(wells_[w]);
    (state.control == most || next == most ? in_min : in_max).emplace_back(w, next);
  }
  for (const auto& [w, control] : in_min.empty() ? in_max : in_min) switch_to(w, control);
  return !in_min.empty() || !in_max.empty();
}

bool Wells::switch_to_bhp(std::size_t well, double surplus) {
  const WellState& state = trial_[well];
  const bool gives_most = state.control == most_inflow_control(wells_[well]);
  if (state.shut || state.control == Control::bhp || !(gives_most ? surplus > 0 : surplus < 0))
    return false;
  switch_to(well, Control::bhp);
  return true;
}

bool Wells::switch_to_bhp(const ConstVector& surplus) {
  if (wells_.empty()) return false;
  const std::vector<double> in_rows = reader_.read(space_, surplus);
  bool any = false;
  for (std::size_t w = 0; w < wells_.size(); ++w)
    any = switch_to_bhp(w, in_rows[first_.back() + w]) || any;
  return any;
}

bool Wells::switch_to_bhp(double surplus_everywhere) {
  bool any = false;
  for (std::size_t w = 0; w < wells_.size(); ++w) any = switch_to_bhp(w, surplus_everywhere) || any;
  return any;
}

/// Adds one well's terms. If x is not an unknown, its row is x = 0, scaled like its cells' rows.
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
  const std::vector<double> p = reader_.read(space_, pressure);
  const std::vector<double> known = known_updates(step, p);
  double norm = 0;
  for (std::size_t w = 0; w < wells_.size(); ++w) {
    reduced_[w] = reduce(wells_[w], gravity_, targets_[w], step.dt, accepted_[w], trial_[w],
                         cells_of(w, p), !has_moved_);
    add_terms(w, step.dt, known);
    norm = std::max(norm, reduced_[w].norm);
  }
  by_cell_.apply(space_, system.residual);
  rhs_.apply(space_, system.rhs);
  // Replace the placeholder diagonal of a sealed cell: adding to it would hide a closed region.
  jacobian_.apply(space_, system.jacobian.values, nonzero_diagonal(0));
  symmetric_.apply(space_, system.symmetric ? system.symmetric->values : Vector(),
                   nonzero_diagonal(0));
  return norm;
}

void Wells::find_update(const Step& step, const ConstVector& update) {
  if (wells_.empty()) return;
  const std::vector<double> dp = reader_.read(space_, update);
  for (std::size_t w = 0; w < wells_.size(); ++w) {
    updates_[w] = substitute_back(wells_[w], reduced_[w], step.dt, trial_[w].control,
                                  dp[first_.back() + w], &dp[first_[w]]);
  }
}

void Wells::move(double fraction) {
  has_moved_ = true;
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

double Wells::update_size(double allowed, double resolution) const {
  double size = 0;
  for (std::size_t w = 0; w < wells_.size(); ++w) {
    if (trial_[w].shut) continue;
    const double in_pressure = allowed + newton_accuracy * reduced_[w].drawdown;
    const double in_rate = newton_accuracy * std::abs(trial_[w].q[0]) +
                           resolution * reduced_[w].sensitivity +
                           std::numeric_limits<double>::min();
    size = std::max(
        {size, std::abs(updates_[w].p[0]) / in_pressure, std::abs(updates_[w].q[0]) / in_rate});
  }
  return size;
}

void Wells::accept(const Step& step, const ConstVector& pressure, const Vector& inflow) {
  if (wells_.empty()) return;
  accepted_ = trial_;
  const std::vector<double> p = reader_.read(space_, pressure);
  for (std::size_t w = 0; w < wells_.size(); ++w) {
    if (accepted_[w].shut)
      accepted_[w].resting_bhp = resting_pressure(wells_[w], gravity_, cells_of(w, p));
    const std::vector<Flux> flows =
        perforation_flows(wells_[w], gravity_, accepted_[w], cells_of(w, p));
    std::size_t k = first_[w];
    for (const Flux& Q : flows) by_cell_.add(slots_[k++].cell, -step.dt * Q.value);
  }
  by_cell_.apply(space_, inflow);
}

}  // namespace flow3d
