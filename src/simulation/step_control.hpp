#pragma once

#include "deck/parameters.hpp"

namespace flow3d {

/// What the steps so far mean for the next.
struct StepHabit {
  static constexpr int not_holding = -1;

  double proposal = 0;
  int cycles_since_cut = not_holding;
};

/// GEOS's rules for the length of the next step, which follow Newton's iteration count.
class StepControl {
 public:
  StepControl(const StepParameters& parameters, int max_newton_iterations)
      : parameters_(parameters),
        max_iterations_(max_newton_iterations),
        habit_{parameters.initial_dt} {}

  /// The step that the solver would like next.
  double proposal() const { return habit_.proposal; }

  void begin_cycle(double dt);

  /// The step to try after one of `dt` has failed.
  double cut(double dt);

  void accept(double dt, int newton_iterations);

  /// The next step within a cycle. Two equal ones are better than a long one and a sliver.
  double next_substep(double remaining) const;

  void end_cycle();

  const StepHabit& habit() const { return habit_; }
  void restore(const StepHabit& habit) { habit_ = habit; }

 private:
  StepParameters parameters_;
  int max_iterations_;
  StepHabit habit_;
};

}  // namespace flow3d
