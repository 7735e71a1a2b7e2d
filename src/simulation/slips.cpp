#include "simulation/slips.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/log.hpp"
#include "simulation/case_log.hpp"

namespace flow3d {
namespace {

/// As when a table is written for depths, and the mesh for elevations.
void warn_of_table_outside(const Mesh& mesh, const Specification& entry) {
  const Table* table = entry.function ? std::get_if<Table>(&entry.function->rule) : nullptr;
  for (std::size_t a = 0; table != nullptr && a < table->axes.size(); ++a) {
    const Variable* variable = std::get_if<Variable>(&entry.function->inputs[a]);
    const std::vector<double>& knots = table->axes[a];
    if (variable == nullptr || *variable > Variable::z || knots.size() == 1) continue;
    const int axis = static_cast<int>(*variable);
    if (knots.front() < mesh.upper[axis] && mesh.lower[axis] < knots.back()) continue;
    warn(
        "{}: the table of '{}' has {} from {:g} to {:g}, outside the mesh's {:g} to {:g}, so only "
        "its nearest end counts. z points up",
        to_string(entry.where), entry.name, "xyz"[axis], knots.front(), knots.back(),
        mesh.lower[axis], mesh.upper[axis]);
  }
}

void warn_of_shared_cells(const Well& well, const Completion* completions) {
  std::set<GlobalIndex> cells;
  for (std::size_t k = 0; k < well.perforations.size(); ++k) {
    const Perforation& perforation = well.perforations[k];
    if (perforation.index >= 0 || cells.insert(completions[k].id).second) continue;
    return warn(
        "{}: '{}' is in the same cell as another perforation of '{}'. As in GEOS, each gets the "
        "index of the whole cell; keep one, or give their transmissibility",
        to_string(perforation.where), perforation.name, well.name);
  }
}

/// Its tables change only at their knots.
bool opens_between(const WellControls& controls, double start, double end) {
  std::vector<double> times{start};
  for (const Table* table : {&controls.rate, &controls.status})
    times.insert(times.end(), table->axes[0].begin(), table->axes[0].end());
  return std::any_of(times.begin(), times.end(), [&](double time) {
    return start <= time && time < end && !targets_at(controls, std::nextafter(time, end)).shut;
  });
}

}  // namespace

void warn_of_slips(const Mesh& mesh, const Case& input, const Layout& layout) {
  for (const InitialValue& value : input.initial_values)
    warn_of_table_outside(mesh, value.specification);

  const GlobalIndex cells = input.pins.empty() ? 0 : count_simulated_cells(mesh, input);
  for (std::size_t k = 0; k < input.pins.size(); ++k) {
    const Specification& pin = input.pins[k];
    const bool lasts = pin.end >= std::min(input.schedule.end, Specification().end);
    if (pin.sets.size() > 1 || layout.pins[k].total < cells || !lasts) continue;
    warn("{}: '{}' pins every cell to the end; a first pressure needs initialCondition=\"1\"",
         to_string(pin.where), pin.name);
  }

  const Completion* completions = layout.completions.data();
  for (const Well& well : input.wells) {
    warn_of_shared_cells(well, completions);
    completions += well.perforations.size();
  }
}

Attendance::Attendance(const Case& input) : input_(input), opened_(input.wells.size()) {
  for (const auto* entries : {&input.pins, &input.sources, &input.face_pressures}) {
    for (const Specification& entry : *entries) absent_.push_back(&entry);
  }
  for (const Aquifer& aquifer : input.aquifers) absent_.push_back(&aquifer.faces);
}

void Attendance::note_step(const StepRecord& step, const std::vector<WellState>& wells) {
  covered_ += step.dt;
  const auto acts = [&](const Specification* entry) { return entry->acts_in_step_to(step.time); };
  absent_.erase(std::remove_if(absent_.begin(), absent_.end(), acts), absent_.end());
  for (std::size_t w = 0; w < wells.size(); ++w) opened_[w] = opened_[w] || !wells[w].shut;
}

void Attendance::warn_of_events(const ClockState& clock) const {
  const Schedule& schedule = input_.schedule;
  const double span = clock.time - schedule.start;
  const auto solves = [](const Event& event) { return event.target.kind == Target::Kind::solver; };
  if (covered_ < (1 - 1e-6) * span &&
      std::any_of(schedule.events.begin(), schedule.events.end(), solves)) {
    warn(
        "{}: the solver ran for only {:g} of the {:g} s, and nothing flowed in the rest. Check its "
        "events' beginTime, which is 0 by default, and endTime",
        to_string(schedule.where), covered_, span);
  }
  for (std::size_t e = 0; e < schedule.events.size(); ++e) {
    const Event& event = schedule.events[e];
    if (event.begin > clock.time) {
      e += event.descendants;
      continue;
    }
    const bool due = event.moment >= 0 ? event.moment <= clock.time : event.cycle <= clock.cycle;
    if (event.kind != Event::Kind::solo || !due || clock.last_runs[e].cycle >= 0) continue;
    warn(
        "{}: '{}' never ran, since no cycle began at its time. For the last state, use a "
        "PeriodicEvent",
        to_string(event.where), event.name);
  }
}

void Attendance::warn_of_absent(const ClockState& clock) const {
  warn_of_events(clock);
  if (covered_ == 0) return;
  for (const Specification* entry : absent_) {
    if (entry->begin > clock.time || entry->end <= input_.schedule.start) continue;
    warn("{}: '{}' never acted, since no step ended within its times; shorten the steps",
         to_string(entry->where), entry->name);
  }
  for (std::size_t w = 0; w < opened_.size(); ++w) {
    if (opened_[w] || !opens_between(input_.wells[w].controls, input_.schedule.start, clock.time))
      continue;
    warn(
        "{}: '{}' never opened: its rate or its status was 0 at the end of every step. Times are "
        "in seconds, and a table does not shorten a step",
        to_string(input_.wells[w].where), input_.wells[w].name);
  }
}

}  // namespace flow3d
