
#include <algorithm>

#include "core/log.hpp"
#include "flow/heat/laws.hpp"
#include "output/case_log.hpp"

namespace flow3d {
namespace {

/// The range of the initial temperatures, and of those that the deck gives as constants.
Extremes known_temperatures(const Mesh& mesh, const Case& input, const InitialFields& fields) {
  Extremes T = range_of(mesh, input, [&](int i) { return fields.temperature[i]; });
  const auto add = [&](std::optional<double> given) {
    if (given) T = {std::min(T.min, *given), std::max(T.max, *given)};
  };
  for (const Well& well : input.wells) add(well.controls.injection_temperature);
  for (const Specification& source : input.sources) add(source.temperature);
  for (const Aquifer& aquifer : input.aquifers) add(aquifer.faces.temperature);
  for (const auto* entries : {&input.cell_temperatures, &input.face_temperatures}) {
    for (const Specification& entry : *entries)
      add(entry.function ? std::nullopt : std::optional(entry.scale));
  }
  return T;
}

void warn_of_short_table(const Case& input, Extremes T) {
  for (const Region& region : input.regions) {
    const std::vector<Knot>& knots = region.thermal.fluid.viscosity;
    if (knots.empty() || (knots.front().temperature <= T.min && T.max <= knots.back().temperature))
      continue;
    return warn(
        "the temperatures are {}, but the viscosity table of '{}' covers only {}, and keeps its "
        "end values beyond. Check that all are in K, or all in degrees Celsius",
        span(T), region.fluid_name, span({knots.front().temperature, knots.back().temperature}));
  }
}

void warn_of_negative_capacity(const Case& input, Extremes T) {
  for (const Region& region : input.regions) {
    const RockEnergy& rock = region.thermal.rock;
    const double worst = rock.slope > 0 ? T.min : T.max;
    if (!region.simulated || rock_capacity(rock, worst, worst) >= 0) continue;
    return warn(
        "the rock of '{}' has a negative heat capacity at a temperature of {:g}, which no real "
        "rock "
        "has. Check its referenceTemperature and dVolumetricHeatCapacity_dTemperature",
        region.name, worst);
  }
}

}  // namespace

void warn_of_lasting_dirichlet(const Mesh& mesh, const Case& input, const Placement& placement) {
  const auto check = [&](const std::vector<Specification>& entries,
                         const std::vector<Selection>& selections, const char* field) {
    const GlobalIndex cells = entries.empty() ? 0 : count_simulated_cells(mesh, input);
    for (std::size_t k = 0; k < entries.size(); ++k) {
      const Specification& entry = entries[k];
      const bool lasts = entry.end >= std::min(input.schedule.end, Specification().end);
      if (entry.sets.size() > 1 || selections[k].total < cells || !lasts) continue;
      warn(
          "{0}: '{1}' fixes the {2} of every cell to the end; a first {2} needs "
          "initialCondition=\"1\"",
          to_string(entry.where), entry.name, field);
    }
  };
  check(input.dirichlet, placement.dirichlet, "pressure");
  check(input.cell_temperatures, placement.cell_temperatures, "temperature");
}

void warn_of_thermal_laws(const Mesh& mesh, const Case& input, const InitialFields& fields) {
  if (!input.heat) return;
  const Extremes T = known_temperatures(mesh, input, fields);
  warn_of_short_table(input, T);
  warn_of_negative_capacity(input, T);
}

void warn_of_idle_time(const Schedule& schedule, TimeSpan span, double covered, int cycles) {
  const auto solves = [](const Event& event) { return event.target.kind == Target::Kind::solver; };
  if (covered < (1 - 1e-6) * span.length() &&
      std::any_of(schedule.events.begin(), schedule.events.end(), solves)) {
    warn(
        "{}: the solver ran for only {:g} of the {:g} s, and nothing flowed in the rest. Check its "
        "events' beginTime, which is 0 by default, and endTime",
        to_string(schedule.where), covered, span.length());
  }
  if (cycles >= schedule.max_cycles && span.end < schedule.end && schedule.end < Schedule().end) {
    warn("{}: maxCycle has ended the run at {:g} s, before its maxTime of {:g} s",
         to_string(schedule.where), span.end, schedule.end);
  }
}

}  // namespace flow3d
