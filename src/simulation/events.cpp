#include "simulation/events.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace flow3d {
namespace {

constexpr double no_limit = std::numeric_limits<double>::max() / 2;

bool is_active(const PeriodicEvent& event, double t) { return event.begin <= t && t < event.end; }

/// By more than a rounding error, which would otherwise become a step of its own.
bool is_ahead(double moment, double t) { return std::nextafter(t, no_limit) < moment; }

}  // namespace

EventClock::EventClock(const Schedule& schedule)
    : schedule_(schedule), last_runs_(schedule.events.size()), time_(schedule.start) {}

double EventClock::request(const PeriodicEvent& event, const LastRun& last, double proposal) const {
  double dt = no_limit;
  if (is_active(event, time_) && event.forced_dt > 0) {
    dt = event.forced_dt;
  } else if (is_active(event, time_)) {
    if (event.max_dt > 0) dt = event.max_dt;
    if (event.target == Target::solver) dt = std::min(dt, proposal);
    if (event.period > 0 && event.lands_on_period) {
      const double next = last.time + event.period;
      dt = std::min(dt, is_ahead(next, time_) ? next - time_ : event.period);
    }
  }

  if (!event.lands_on_ends) return dt;
  if (is_ahead(event.begin, time_)) return std::min(dt, event.begin - time_);
  const bool reaches_end = time_ + dt * (1 + event.final_stretch) > event.end;
  return is_ahead(event.end, time_) && reaches_end ? event.end - time_ : dt;
}

double EventClock::choose_dt(double proposal) const {
  double dt = schedule_.end - time_;
  for (std::size_t e = 0; e < last_runs_.size(); ++e) {
    const PeriodicEvent& event = schedule_.events[e];
    dt = std::min(dt, request(event, last_runs_[e], proposal));
    if (time_ + dt == time_) {
      throw bad_input(event.where,
                      fmt::format("'{}' asks for a step of {} s, too short to move the "
                                  "time on from {} s; lengthen it",
                                  event.name, dt, time_));
    }
  }
  return dt;
}

bool EventClock::is_due(const PeriodicEvent& event, const LastRun& last, double dt) const {
  if (time_ < event.begin) return (event.begin - time_) / dt < 1;
  if (time_ >= event.end) return false;
  if (last.cycle < 0) return true;
  if (event.period < 0) return cycle_ - last.cycle >= event.cycle_period;
  return (event.period - (time_ - last.time)) / dt + 1e-10 < 1;  // Its moment is within this step.
}

std::vector<const PeriodicEvent*> EventClock::advance(double dt) {
  std::vector<const PeriodicEvent*> due;
  bool solved = false;
  for (std::size_t e = 0; e < last_runs_.size(); ++e) {
    if (!is_due(schedule_.events[e], last_runs_[e], dt)) continue;
    // GEOS would take the same step again for a second event on the solver.
    const bool solves = schedule_.events[e].target == Target::solver;
    if (solves && std::exchange(solved, true)) continue;
    due.push_back(&schedule_.events[e]);
    last_runs_[e] = {time_, cycle_};
  }
  time_ += dt;
  ++cycle_;

  // A rounding error short of an event's end, that event would run for one more whole step.
  for (const PeriodicEvent& event : schedule_.events) {
    for (const double moment : {event.begin, event.end}) {
      if (time_ < moment && !is_ahead(moment, time_)) time_ = moment;
    }
  }
  return due;
}

std::vector<const PeriodicEvent*> EventClock::closing_events() const {
  std::vector<const PeriodicEvent*> closing;
  for (const PeriodicEvent& event : schedule_.events) {
    if (is_active(event, time_) || event.end == time_) closing.push_back(&event);
  }
  return closing;
}

double fraction_done(const Schedule& schedule, double time, int cycles) {
  return std::max((time - schedule.start) / (schedule.end - schedule.start),
                  static_cast<double>(cycles) / schedule.max_cycles);
}

}  // namespace flow3d
