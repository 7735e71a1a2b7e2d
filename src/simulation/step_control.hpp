#pragma once

#include "deck/parameters.hpp"

namespace flow3d {

/// What the steps so far mean for the next.
struct StepHabit {
  static constexpr int not_holding = -1;

  double proposal = 0;
  int cycles_since_cut = not_holding;
  double ramp =
      0;  ///< A limit that starts small after a jump, and doubles with each step; 0 if none.
};

/// GEOS's rules for the length of the next step, which follow Newton's iteration count.
class StepControl {
 public:
  StepControl(const StepParameters& parameters, int max_newton_iterations)
      : parameters_(parameters),
        max_iterations_(max_newton_iterations),
        habit_{parameters.initial_dt.value_or(1e99)} {}

  /// The step that the solver would like next.
  double proposal() const { return habit_.proposal; }

  void begin_cycle(double dt);

  /// After a jump in a condition, where the cycle would otherwise take dt.
  void start_small(double dt);

  bool was_cut() const { return habit_.cycles_since_cut == 0; }

  /// The step to try after one of `dt` has failed.
  double cut(double dt);

  /// A step that was interrupted leaves a longer proposal as it is, unless it was hard to solve.
  void accept(double dt, int newton_iterations, bool interrupted = false);

  void end_cycle();

  const StepHabit& habit() const { return habit_; }
  void restore(const StepHabit& habit) { habit_ = habit; }

 private:
  StepParameters parameters_;
  int max_iterations_;
  StepHabit habit_;
};

}  // namespace flow3d
