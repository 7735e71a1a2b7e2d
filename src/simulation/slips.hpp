#pragma once

// What GEOS accepts, but few can mean. Each of these only warns.

#include "flow/layout.hpp"
#include "simulation/events.hpp"
#include "simulation/stepper.hpp"

namespace flow3d {

/// Those that show before the first step. Collective.
void warn_of_slips(const Mesh& mesh, const Case& input, const Layout& layout);

/// Finds the conditions, wells and events that a run's steps have passed by.
class Attendance {
 public:
  /// The case must outlive it.
  explicit Attendance(const Case& input);

  void note_step(const StepRecord& step, const std::vector<WellState>& wells);

  /// After the last cycle.
  void warn_of_absent(const ClockState& clock) const;

 private:
  void warn_of_events(const ClockState& clock) const;

  const Case& input_;
  double covered_ = 0;  ///< s, by the steps.
  std::vector<const Specification*> absent_;
  std::vector<bool> opened_;  ///< For each well.
};

}  // namespace flow3d
