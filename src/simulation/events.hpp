#pragma once

// The event loop: the length of each cycle, and which events run in it.

#include <functional>
#include <optional>
#include <vector>

#include "case/schedule.hpp"
#include "flow/fields.hpp"
#include "sparse/vector.hpp"

namespace flow3d {

struct LastRun {
  double time = -1e100;
  int cycle = -1;
};

struct ClockState {
  double time = 0;
  int cycle = 0;
  std::vector<LastRun> last_runs;
  std::optional<double> end{};  ///< The end time of the cycle, once the cycle has begun.
};

/// What the solver needs to know of a cycle.
struct Cycle {
  TimeSpan span;
  bool forced = false;    ///< A forceDt on the solver's event sets the step.
  bool adaptive = false;  ///< No event limits dt, so ErrorControl chooses it.

  /// Whether a table's knot or another event shortened the cycle. The next need not be as short.
  bool interrupted = false;

  /// Whether ErrorControl may end the cycle early. If not, as under maxCycle, it takes sub-steps.
  bool may_shorten = true;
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

  /// Begins a cycle with the shortest step that any event asks for; the solver's event asks for
  /// `proposal`. A cycle resumed from a restart, solved up to `reached`, can only get shorter.
  Cycle begin_cycle(double proposal, double reached);

  /// Shortens the cycle. Call it before any event of the cycle has run.
  void end_sooner(double end) { state_.end = end; }

  /// The next event due in this cycle, or null. Of those that ran before a restart, only the
  /// solver's event runs again.
  const Event* next_event(const Trigger& triggered);

  void end_cycle();

  /// The events that run after the last cycle: periodic plots and restarts once more, and solo
  /// events that are due only then.
  std::vector<const Event*> closing_events() const;

  bool halted() const { return halted_; }
  const ClockState& state() const { return state_; }

  /// Restores a checkpoint. A cycle in which the solver had taken no step begins anew.
  void restore(const ClockState& state, double reached);

 private:
  double request(double proposal) const;
  double request(int e, double proposal) const;
  double own_request(int e, double proposal) const;
  bool limits_step(int e) const;
  bool holds_solver(int e) const;
  double nearest_landing(double dt) const;
  bool is_due(int e, const Trigger& triggered) const;

  const Schedule& schedule_;
  std::vector<double> landmarks_;  ///< All times that the deck names, ascending.
  ClockState state_;
  int next_ = 0;  ///< The event whose turn it is.
  bool halted_ = false;
};

/// How much of the schedule is done at this time and cycle, from 0 to 1.
double fraction_done(const Schedule& schedule, double time, int cycles);

/// Tests what events wait for besides their time. All is collective, and the same on every rank.
class Triggers {
 public:
  /// The mesh, the fields and the case must outlive it.
  Triggers(const Mesh& mesh, const InitialFields& fields, const Case& input, EmptySets empty_sets);

  /// Whether the event's gate is open, or another cycle would pass its limit on the wall clock.
  bool test(const Event& event, double time, const ConstVector& pressure);

 private:
  double statistic(const Event& event, double time, const std::vector<double>& pressure) const;

  const Mesh& mesh_;
  const InitialFields& fields_;
  std::map<const Event*, Selection> cells_;  ///< The cells of each gate that varies in space.
  std::map<const Event*, double> last_tests_;
};

}  // namespace flow3d
