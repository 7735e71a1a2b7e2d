#include "simulation/slips.hpp"

#include <algorithm>

#include "core/log.hpp"
#include "simulation/case_log.hpp"

namespace flow3d {

void warn_of_slips(const Mesh& mesh, const Case& input, const Layout& layout) {
  const GlobalIndex cells = input.pins.empty() ? 0 : count_simulated_cells(mesh, input);
  for (std::size_t k = 0; k < input.pins.size(); ++k) {
    const Specification& pin = input.pins[k];
    const bool lasts = pin.end >= std::min(input.schedule.end, Specification().end);
    if (pin.sets.size() > 1 || layout.pins[k].total < cells || !lasts) continue;
    warn("{}: '{}' pins every cell to the end; a first pressure needs initialCondition=\"1\"",
         to_string(pin.where), pin.name);
  }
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
