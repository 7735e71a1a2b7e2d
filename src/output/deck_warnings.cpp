
#include <algorithm>

#include "core/log.hpp"
#include "output/case_log.hpp"

namespace flow3d {

void warn_of_lasting_dirichlet(const Mesh& mesh, const Case& input, const Placement& placement) {
  const GlobalIndex cells = input.dirichlet.empty() ? 0 : count_simulated_cells(mesh, input);
  for (std::size_t k = 0; k < input.dirichlet.size(); ++k) {
    const Specification& entry = input.dirichlet[k];
    const bool lasts = entry.end >= std::min(input.schedule.end, Specification().end);
    if (entry.sets.size() > 1 || placement.dirichlet[k].total < cells || !lasts) continue;
    warn(
        "{}: '{}' fixes the pressure of every cell to the end; a first pressure needs "
        "initialCondition=\"1\"",
        to_string(entry.where), entry.name);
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
