#include "simulation/step_control.hpp"

#include <algorithm>
#include <cmath>

namespace flow3d {

void StepControl::begin_cycle(double dt) {
  if (dt < habit_.proposal) habit_.cycles_since_cut = StepHabit::not_holding;
}

double StepControl::cut(double dt) {
  habit_.cycles_since_cut = 0;
  return dt * parameters_.cut_factor;
}

void StepControl::start_small(double dt) {
  habit_.ramp = parameters_.initial_dt.value_or(dt / 100);
}

void StepControl::accept(double dt, int newton_iterations, bool interrupted) {
  habit_.ramp = habit_.ramp < 1e99 ? 2 * habit_.ramp : 0;
  const double kept = interrupted && !was_cut() ? habit_.proposal : 0;
  const bool holding = habit_.cycles_since_cut != StepHabit::not_holding &&
                       habit_.cycles_since_cut < parameters_.hold_cycles;
  const bool easy = newton_iterations < std::ceil(parameters_.increase_limit * max_iterations_);
  const bool hard = newton_iterations > std::ceil(parameters_.decrease_limit * max_iterations_);
  if (hard && !easy && !holding) {
    habit_.proposal = dt * parameters_.decrease_factor;
  } else {
    habit_.proposal = std::max(kept, easy && !holding ? dt * parameters_.increase_factor : dt);
  }
}

void StepControl::end_cycle() {
  if (habit_.cycles_since_cut != StepHabit::not_holding) ++habit_.cycles_since_cut;
}

}  // namespace flow3d
