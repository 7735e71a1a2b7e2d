#include "simulation/events.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace flow3d {
namespace {

constexpr double no_limit = std::numeric_limits<double>::max() / 2;

bool is_active(const Event& event, double t) { return event.begin <= t && t < event.end; }

/// By more than a rounding error, which would otherwise become a step of its own.
bool is_ahead(double moment, double t) { return std::nextafter(t, no_limit) < moment; }

}  // namespace

EventClock::EventClock(const Schedule& schedule)
    : schedule_(schedule),
      state_{schedule.start, 0, std::vector<LastRun>(schedule.events.size())} {}

bool EventClock::running() const {
  return state_.dt > 0 ||
         (!halted_ && state_.time < schedule_.end && state_.cycle < schedule_.max_cycles);
}

/// Of an active event.
double EventClock::own_request(int e, double proposal) const {
  const Event& event = schedule_.events[e];
  if (event.forced_dt > 0) return event.forced_dt;
  const double t = state_.time;
  double dt = event.max_dt > 0 ? event.max_dt : no_limit;
  if (event.target.kind == Target::Kind::solver) dt = std::min(dt, proposal);
  for (int child = e + 1; child <= e + event.descendants;
       child += 1 + schedule_.events[child].descendants) {
    dt = std::min(dt, request(child, proposal));
  }
  if (!event.lands_on_time) return dt;
  if (event.period > 0) {
    const double next = state_.last_runs[e].time + event.period;
    return std::min(dt, is_ahead(next, t) ? next - t : event.period);
  }
  return event.moment >= 0 && is_ahead(event.moment, t) ? std::min(dt, event.moment - t) : dt;
}

double EventClock::request(int e, double proposal) const {
  const Event& event = schedule_.events[e];
  const double t = state_.time;
  const double dt = is_active(event, t) ? own_request(e, proposal) : no_limit;
  if (!event.lands_on_ends) return dt;
  if (is_ahead(event.begin, t)) return std::min(dt, event.begin - t);
  const bool reaches_end = t + dt * (1 + event.final_stretch) > event.end;
  return is_ahead(event.end, t) && reaches_end ? event.end - t : dt;
}

void EventClock::begin_cycle(double proposal) {
  if (state_.dt > 0) return;
  double dt = schedule_.end - state_.time;
  for (int e = 0; e < static_cast<int>(schedule_.events.size());
       e += 1 + schedule_.events[e].descendants) {
    dt = std::min(dt, request(e, proposal));
    if (state_.time + dt == state_.time) {
      throw bad_input(schedule_.events[e].where,
                      fmt::format("'{}' asks for a step of {} s, too short to move the "
                                  "time on from {} s; lengthen it",
                                  schedule_.events[e].name, dt, state_.time));
    }
  }
  state_.dt = dt;
}

bool EventClock::is_due(int e, const Trigger& triggered) const {
  const Event& event = schedule_.events[e];
  const LastRun& last = state_.last_runs[e];
  const double t = state_.time;
  const auto within_step = [&](double wait) { return wait / state_.dt + 1e-10 < 1; };
  if (event.kind == Event::Kind::halt) return is_active(event, t) && triggered(event);
  if (t >= event.end || (event.kind == Event::Kind::solo && last.cycle >= 0)) return false;
  if (t < event.begin) return (event.begin - t) / state_.dt < 1;
  if (event.kind == Event::Kind::solo) {
    return event.moment >= 0 ? within_step(event.moment - t) : state_.cycle >= event.cycle;
  }
  const bool in_turn = event.period < 0 ? state_.cycle - last.cycle >= event.cycle_period
                                        : within_step(event.period - (t - last.time));
  return (last.cycle < 0 || in_turn) && (!event.gate || triggered(event));
}

const Event* EventClock::next_event(const Trigger& triggered) {
  while (state_.next < static_cast<int>(schedule_.events.size())) {
    const int e = state_.next++;
    const Event& event = schedule_.events[e];
    if (!is_due(e, triggered)) {
      state_.next += event.descendants;
      continue;
    }
    state_.last_runs[e] = {state_.time, state_.cycle};
    halted_ = halted_ || event.kind == Event::Kind::halt;
    // GEOS would take the same step again for a second event on the solver.
    if (event.target.kind != Target::Kind::solver || !std::exchange(state_.solved, true))
      return &event;
  }
  return nullptr;
}

void EventClock::end_cycle() {
  state_ = {state_.time + state_.dt, state_.cycle + 1, std::move(state_.last_runs)};
  // A rounding error short of an event's end, that event would run for one more whole step.
  for (const Event& event : schedule_.events) {
    for (const double moment : {event.begin, event.end}) {
      if (state_.time < moment && !is_ahead(moment, state_.time)) state_.time = moment;
    }
  }
}

std::vector<const Event*> EventClock::closing_events() const {
  std::vector<const Event*> closing;
  for (std::size_t e = 0; e < schedule_.events.size(); ++e) {
    const Event& event = schedule_.events[e];
    if (!is_active(event, state_.time) && event.end != state_.time) {
      e += event.descendants;
    } else if (event.kind == Event::Kind::periodic) {
      closing.push_back(&event);
    }
  }
  return closing;
}

double fraction_done(const Schedule& schedule, double time, int cycles) {
  return std::max((time - schedule.start) / (schedule.end - schedule.start),
                  static_cast<double>(cycles) / schedule.max_cycles);
}

}  // namespace flow3d
