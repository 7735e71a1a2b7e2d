#include "simulation/events.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace flow3d {
namespace {

constexpr double no_limit = std::numeric_limits<double>::max() / 2;

bool is_active(const Event& event, double t) { return event.begin <= t && t < event.end; }

/// The largest gap between the end of a step of dt and a target time that still counts as reaching
/// it. Steps accumulate rounding errors, and arithmetic in a deck keeps only 7 digits.
double sliver(double dt, double time) {
  return std::max(std::min(1e-2 * dt, 1e-6 * std::abs(time)), rounding_of_time(time));
}

bool is_ahead(double moment, double t) { return t + rounding_of_time(t) < moment; }

}  // namespace

EventClock::EventClock(const Schedule& schedule)
    : schedule_(schedule),
      landmarks_(schedule.timeline.knots),
      state_{schedule.start, 0, std::vector<LastRun>(schedule.events.size())} {
  landmarks_.push_back(schedule.end);
  for (const Event& event : schedule.events)
    landmarks_.insert(landmarks_.end(), {event.begin, event.end, event.moment});
  std::sort(landmarks_.begin(), landmarks_.end());
}

void EventClock::restore(const ClockState& state, double reached) {
  state_ = state;
  if (reached <= state.time) state_.end.reset();
}

bool EventClock::running() const {
  return state_.end ||
         (!halted_ && is_ahead(schedule_.end, state_.time) && state_.cycle < schedule_.max_cycles);
}

/// Whether an active event's forceDt and maxEventDt hold. A solo event's do only in its own cycle.
bool EventClock::limits_step(int e) const {
  const Event& event = schedule_.events[e];
  if (event.kind != Event::Kind::solo) return true;
  if (state_.last_runs[e].cycle >= 0) return state_.last_runs[e].cycle == state_.cycle;
  return event.moment >= 0 ? !is_ahead(event.moment, state_.time) : state_.cycle >= event.cycle;
}

bool EventClock::holds_solver(int e) const {
  const auto first = schedule_.events.begin() + e;
  return std::any_of(first, first + 1 + first->descendants,
                     [](const Event& event) { return event.target.kind == Target::Kind::solver; });
}

/// The longest step that the active event e and its children allow.
double EventClock::own_request(int e, double proposal) const {
  const Event& event = schedule_.events[e];
  const double t = state_.time;
  double dt = no_limit;
  if (limits_step(e)) {
    if (event.forced_dt > 0) return event.forced_dt;
    if (event.max_dt > 0) dt = event.max_dt;
    if (event.target.kind == Target::Kind::solver) dt = std::min(dt, proposal);
    for (int child = e + 1; child <= e + event.descendants;
         child += 1 + schedule_.events[child].descendants) {
      dt = std::min(dt, request(child, proposal));
    }
  }
  if (!event.lands_on_time) return dt;
  if (event.period > 0) {
    const double wait = state_.last_runs[e].time + event.period - t;
    return std::min(dt, wait > sliver(event.period, t) ? wait : event.period);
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

double EventClock::request(double proposal) const {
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
  return dt;
}

/// The end of a step of about dt, such that no sliver is left beside a time that the deck names, or
/// before the end of a period.
double EventClock::nearest_landing(double dt) const {
  double end = state_.time + dt;
  const double reach = sliver(dt, end);
  const auto above =
      std::upper_bound(landmarks_.begin(), landmarks_.end(), end + rounding_of_time(end));
  const double ahead = above == landmarks_.end() ? HUGE_VAL : *above - end;
  const double behind =
      above == landmarks_.begin() || *(above - 1) <= state_.time ? HUGE_VAL : end - *(above - 1);
  if (std::min(ahead, behind) <= reach) return ahead < behind ? *above : *(above - 1);

  const double latest = end + reach;
  for (std::size_t e = 0; e < schedule_.events.size(); ++e) {
    const Event& event = schedule_.events[e];
    const double due = state_.last_runs[e].time + event.period;
    if (event.lands_on_time && event.period > 0 && due <= latest) end = std::max(end, due);
  }
  return end;
}

Cycle EventClock::begin_cycle(double proposal, double reached) {
  const double t = state_.time;
  Cycle cycle{{t, t}, false, schedule_.adaptive};
  cycle.may_shorten = schedule_.max_cycles == Schedule().max_cycles;
  for (int e = 0; e < static_cast<int>(schedule_.events.size()); ++e) {
    const Event& event = schedule_.events[e];
    if (!is_active(event, t) || !limits_step(e)) {
      e += event.descendants;
      continue;
    }
    if (event.kind == Event::Kind::solo && holds_solver(e)) cycle.may_shorten = false;
    cycle.forced = cycle.forced || (event.forced_dt > 0 && holds_solver(e));
    if (event.forced_dt <= 0 && event.max_dt <= 0) continue;
    cycle.interrupted = cycle.interrupted || !holds_solver(e);
    if (event.kind != Event::Kind::solo || holds_solver(e)) cycle.adaptive = false;
  }
  if (state_.end || cycle.adaptive) proposal = no_limit;

  double dt = request(proposal);
  const double to_knot = next_after(schedule_.timeline.knots, t) - t;
  if (!cycle.forced && !cycle.adaptive && to_knot < dt) {
    dt = to_knot;
    cycle.interrupted = true;
  }
  const double end = nearest_landing(dt);
  state_.end = cycle.span.end = state_.end ? std::max(reached, std::min(*state_.end, end)) : end;
  return cycle;
}

bool EventClock::is_due(int e, const Trigger& triggered) const {
  const Event& event = schedule_.events[e];
  const LastRun& last = state_.last_runs[e];
  const double t = state_.time;
  const double end = state_.end.value();
  const auto within_step = [&](double moment) {
    return moment <= t || moment < end - sliver(end - t, end);
  };
  if (event.kind == Event::Kind::halt) return is_active(event, t) && triggered(event);
  if (t >= event.end || (event.kind == Event::Kind::solo && last.cycle >= 0)) return false;
  if (t < event.begin) return within_step(event.begin);
  if (event.kind == Event::Kind::solo) {
    return event.moment >= 0 ? within_step(event.moment) : state_.cycle >= event.cycle;
  }
  const bool in_turn = event.period < 0 ? state_.cycle - last.cycle >= event.cycle_period
                                        : within_step(last.time + event.period);
  return (last.cycle < 0 || in_turn) && (!event.gate || triggered(event));
}

const Event* EventClock::next_event(const Trigger& triggered) {
  while (next_ < static_cast<int>(schedule_.events.size())) {
    const int e = next_++;
    const Event& event = schedule_.events[e];
    if (state_.last_runs[e].cycle == state_.cycle) {
      if (event.target.kind == Target::Kind::solver) return &event;
    } else if (is_due(e, triggered)) {
      state_.last_runs[e] = {state_.time, state_.cycle};
      halted_ = halted_ || event.kind == Event::Kind::halt;
      return &event;
    } else {
      next_ += event.descendants;
    }
  }
  return nullptr;
}

void EventClock::end_cycle() {
  state_ = {state_.end.value(), state_.cycle + 1, std::move(state_.last_runs)};
  next_ = 0;
}

std::vector<const Event*> EventClock::closing_events() const {
  std::vector<const Event*> closing;
  for (int e = 0; e < static_cast<int>(schedule_.events.size()); ++e) {
    const Event& event = schedule_.events[e];
    const bool is_solo = event.kind == Event::Kind::solo;
    if ((!is_active(event, state_.time) && event.end != state_.time) ||
        (is_solo && !limits_step(e))) {
      e += event.descendants;
    } else if (is_solo || event.target.kind == Target::Kind::plot ||
               event.target.kind == Target::Kind::restart) {
      if (event.kind != Event::Kind::halt) closing.push_back(&event);
    }
  }
  return closing;
}

double fraction_done(const Schedule& schedule, double time, int cycles) {
  return std::max((time - schedule.start) / (schedule.end - schedule.start),
                  static_cast<double>(cycles) / schedule.max_cycles);
}

}  // namespace flow3d
