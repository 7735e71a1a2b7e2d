#pragma once

#include <functional>

#include "output/steps.hpp"
#include "simulation/step_control.hpp"

namespace flow3d {

struct StepperState {
  StepHabit habit;
  GlobalIndex steps = 0;
  GlobalIndex cuts = 0;
  GlobalIndex unconverged = 0;
};

/// Carries a reservoir through the cycles of the event loop, cutting steps where Newton fails.
class Stepper {
 public:
  Stepper(Reservoir& reservoir, const Case& input)
      : reservoir_(reservoir),
        parameters_(input.steps),
        control_(input.steps, input.newton.max_iterations) {}

  double proposal() const { return control_.proposal(); }

  /// Covers the whole of the cycle, in several steps if one is cut, or throws. Collective.
  void advance(double time, double dt, const std::function<void(const StepRecord&)>& on_step);

  StepperState state() const { return {control_.habit(), steps_, cuts_, unconverged_}; }
  void restore(const StepperState& state);

 private:
  StepRecord take_step(double time, double dt);

  Reservoir& reservoir_;
  StepParameters parameters_;
  StepControl control_;
  GlobalIndex steps_ = 0;
  GlobalIndex cuts_ = 0;
  GlobalIndex unconverged_ = 0;
};

}  // namespace flow3d
