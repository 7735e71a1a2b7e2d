#pragma once

#include "output/time_history.hpp"
#include "simulation/restart.hpp"
#include "simulation/run_log.hpp"
#include "simulation/slips.hpp"
#include "simulation/triggers.hpp"

namespace flow3d {

/// A case on its mesh, on the host: all that can be known and checked without a step.
struct Scene {
  Scene(const Case& deck, Mesh own_mesh, EmptySets empty_sets);

  const Case& input;
  Mesh mesh;
  InitialFields fields;
  Layout layout;
  Triggers triggers;
  std::vector<TimeHistory> histories;
};

/// Takes a scene through its events. All is collective.
class Run {
 public:
  /// The scene and the report must outlive it. It keeps the report up to date.
  Run(Scene& scene, const SolverSettings& settings, const std::filesystem::path& folder,
      Report& report);

  void resume(const Checkpoint& checkpoint);

  /// On SIGTERM, it writes a restart between two cycles, and throws.
  void finish();

  /// Has the next linear system written to files with this prefix.
  void dump_next_system(const std::string& prefix);

  ConstVector pressure() const { return reservoir_.pressure(); }

 private:
  [[noreturn]] void stop_early();
  std::filesystem::path restart_path() const;
  void solve();
  void write(const Target& target);
  void update_report();

  Scene& scene_;
  Report& report_;
  Folder folder_;
  Reservoir reservoir_;
  Stepper stepper_;
  EventClock clock_;
  ProgressLog progress_;
  std::optional<Attendance> attendance_;  ///< A resumed run has not seen all steps.
  bool dump_is_due_ = false;
};

}  // namespace flow3d
