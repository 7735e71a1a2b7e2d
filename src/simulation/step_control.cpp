#include "simulation/step_control.hpp"

#include <cmath>

namespace flow3d {

void StepControl::begin_cycle(double dt) {
  if (dt < proposal_) cycles_since_cut_ = not_holding;
}

double StepControl::cut(double dt) {
  cycles_since_cut_ = 0;
  return dt * parameters_.cut_factor;
}

void StepControl::accept(double dt, int newton_iterations) {
  proposal_ = dt;
  if (cycles_since_cut_ != not_holding && cycles_since_cut_ < parameters_.hold_cycles) return;
  if (newton_iterations < std::ceil(parameters_.increase_limit * max_iterations_)) {
    proposal_ *= parameters_.increase_factor;
  } else if (newton_iterations > std::ceil(parameters_.decrease_limit * max_iterations_)) {
    proposal_ *= parameters_.decrease_factor;
  }
}

double StepControl::next_substep(double remaining) const {
  if (proposal_ >= remaining) return remaining;
  return 2 * proposal_ > remaining ? remaining / 2 : proposal_;
}

void StepControl::end_cycle() {
  if (cycles_since_cut_ != not_holding) ++cycles_since_cut_;
}

}  // namespace flow3d
