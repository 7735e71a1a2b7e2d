#pragma once

#include <functional>
#include <vector>

#include "deck/schedule.hpp"

namespace flow3d {

struct LastRun {
  double time = -1e100;
  int cycle = -1;
};

struct ClockState {
  double time = 0;
  int cycle = 0;
  std::vector<LastRun> last_runs;

  // Within a cycle.
  double dt = 0;  ///< 0 between cycles.
  int next = 0;   ///< The event whose turn it is.
  bool solved = false;
};

/// Whether an event's gate is open, or a halting event's time is up.
using Trigger = std::function<bool(const Event&)>;

/// GEOS's event loop. In each cycle, every event has a say in the step, and then those that are due
/// run in the deck's order, all with the same time and step.
class EventClock {
 public:
  /// The schedule must outlive it.
  explicit EventClock(const Schedule& schedule);

  bool running() const;

  /// Takes the shortest step that any event asks for; the solver's may ask for `proposal`.
  /// In a cycle that has begun, the step stays.
  void begin_cycle(double proposal);

  /// The next event that runs in this cycle, or null.
  const Event* next_event(const Trigger& triggered);

  void end_cycle();

  /// The events whose outputs are written once more after the last cycle.
  std::vector<const Event*> closing_events() const;

  bool halted() const { return halted_; }
  const ClockState& state() const { return state_; }
  void restore(const ClockState& state) { state_ = state; }

 private:
  double request(int e, double proposal) const;
  double own_request(int e, double proposal) const;
  bool is_due(int e, const Trigger& triggered) const;

  const Schedule& schedule_;
  ClockState state_;
  bool halted_ = false;
};

/// How much of the schedule is done at this time and cycle, from 0 to 1.
double fraction_done(const Schedule& schedule, double time, int cycles);

}  // namespace flow3d
