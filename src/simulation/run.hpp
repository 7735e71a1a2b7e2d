#pragma once

#include "output/run_log.hpp"
#include "output/time_history.hpp"
#include "simulation/events.hpp"
#include "simulation/signal_restart.hpp"

namespace flow3d {

/// A case on its mesh, on the host: all that can be known and checked without a step.
struct Problem {
  Problem(const Case& deck, Mesh own_mesh, EmptySets empty_sets);

  const Case& input;
  Mesh mesh;
  InitialFields fields;
  Placement placement;
  Triggers triggers;
  std::vector<TimeHistory> histories;
};

/// Takes a problem through its events. All is collective.
class Run {
 public:
  /// All arguments but the plan must outlive the Run, which keeps the report up to date.
  Run(Problem& problem, const SolverPlan& plan, Folder& folder, Report& report);

  void resume(const Restart& restart);

  /// Runs the remaining events; call take_over first. On a signal, it writes a restart of the last
  /// accepted state, and throws.
  void run_to_end();

  /// In place of that, finds the steady state, and writes each output but restarts once.
  void run_to_steady_state();

  /// Has the next linear system written to files with this prefix.
  void dump_next_system(const std::string& prefix);

  /// As Reservoir::fields lists them.
  std::vector<std::vector<double>> fields() const {
    return fetch_all(reservoir_.fields(), to_host<const double>);
  }

  /// With what the outputs of these names need besides.
  Snapshot snapshot(const std::vector<std::string>& wanted = {}) const;
  const PressureSwing& swing() const { return reservoir_.swing(); }

 private:
  void run_events();
  void solve();
  void record(const StepRecord& step);
  void write(const Target& target);
  void write_output(const Target& target);
  void save(const Checkpoint& checkpoint);
  Checkpoint checkpoint() const;
  double time_of_state() const;
  void update_report();

  Problem& problem_;
  Report& report_;
  Folder& folder_;
  Reservoir reservoir_;
  Stepper stepper_;
  EventClock clock_;
  ProgressLog progress_;
  SignalRestart::State last_accepted_;  ///< The state to save if a signal arrives.
  std::optional<SignalRestart> signal_restart_;
  double covered_ = 0;  ///< The simulated time in s, not counting that before a restart.
  bool dump_is_due_ = false;
};

}  // namespace flow3d
