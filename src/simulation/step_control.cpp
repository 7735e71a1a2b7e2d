#include "simulation/step_control.hpp"

#include <cmath>

namespace flow3d {

void StepControl::begin_cycle(double dt) {
  if (dt < habit_.proposal) habit_.cycles_since_cut = StepHabit::not_holding;
}

double StepControl::cut(double dt) {
  habit_.cycles_since_cut = 0;
  return dt * parameters_.cut_factor;
}

void StepControl::accept(double dt, int newton_iterations) {
  habit_.proposal = dt;
  if (habit_.cycles_since_cut != StepHabit::not_holding &&
      habit_.cycles_since_cut < parameters_.hold_cycles)
    return;
  if (newton_iterations < std::ceil(parameters_.increase_limit * max_iterations_)) {
    habit_.proposal *= parameters_.increase_factor;
  } else if (newton_iterations > std::ceil(parameters_.decrease_limit * max_iterations_)) {
    habit_.proposal *= parameters_.decrease_factor;
  }
}

double StepControl::next_substep(double remaining) const {
  if (habit_.proposal >= remaining) return remaining;
  return 2 * habit_.proposal > remaining ? remaining / 2 : habit_.proposal;
}

void StepControl::end_cycle() {
  if (habit_.cycles_since_cut != StepHabit::not_holding) ++habit_.cycles_since_cut;
}

}  // namespace flow3d
