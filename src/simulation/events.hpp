#pragma once

#include <vector>

#include "deck/case.hpp"

namespace flow3d {

/// GEOS's event loop. In each cycle, every event has a say in the step, and then those that are due
/// run in the deck's order, all with the same time and step.
class EventClock {
 public:
  explicit EventClock(const Schedule& schedule);

  bool running() const { return time_ < schedule_.end && cycle_ < schedule_.max_cycles; }
  double time() const { return time_; }
  int cycle() const { return cycle_; }

  /// The shortest step that any event asks for. The solver's event may ask for `proposal`.
  double choose_dt(double proposal) const;

  /// The events that run in this cycle. Moves on to the next cycle.
  std::vector<const PeriodicEvent*> advance(double dt);

  /// The events whose outputs are written once more after the last cycle.
  std::vector<const PeriodicEvent*> closing_events() const;

 private:
  struct LastRun {
    double time = -1e100;
    int cycle = -1;
  };

  double request(const PeriodicEvent& event, const LastRun& last, double proposal) const;
  bool is_due(const PeriodicEvent& event, const LastRun& last, double dt) const;

  Schedule schedule_;
  std::vector<LastRun> last_runs_;
  double time_;
  int cycle_ = 0;
};

/// How much of the schedule is done at this time and cycle, from 0 to 1.
double fraction_done(const Schedule& schedule, double time, int cycles);

}  // namespace flow3d
