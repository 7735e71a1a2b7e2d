#include "simulation/step_control.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace flow3d {

void StepControl::begin_cycle(double dt) {
  if (dt < state_.proposal) state_.cycles_since_cut = StepControlState::not_holding;
}

double StepControl::cut(double dt) {
  state_.cycles_since_cut = 0;
  return dt * parameters_.cut_factor;
}

void StepControl::start_small(double dt) {
  state_.ramp = parameters_.initial_dt.value_or(dt / 100);
}

void StepControl::accept(double dt, int newton_iterations, bool interrupted) {
  state_.ramp = state_.ramp < 1e99 ? 2 * state_.ramp : 0;
  const double kept = interrupted && !was_cut() ? state_.proposal : 0;
  const bool holding = state_.cycles_since_cut != StepControlState::not_holding &&
                       state_.cycles_since_cut < parameters_.hold_cycles;
  const bool easy = newton_iterations < std::ceil(parameters_.increase_limit * max_iterations_);
  const bool hard = newton_iterations > std::ceil(parameters_.decrease_limit * max_iterations_);
  if (hard && !easy && !holding) {
    state_.proposal = dt * parameters_.decrease_factor;
  } else {
    state_.proposal = std::max(kept, easy && !holding ? dt * parameters_.increase_factor : dt);
  }
}

void StepControl::end_cycle() {
  if (state_.cycles_since_cut != StepControlState::not_holding) ++state_.cycles_since_cut;
}

namespace {

/// The local error allowed in a step, as a fraction of ErrorHistory::range. The global error of a
/// decaying mode is then at most 0.4%.
constexpr double tolerance = 2e-4;

/// The first two steps have no estimate, since cells without storage answer a jump at once.
constexpr int blind_steps = 2;
constexpr double first_share = 1e-4;
constexpr double most_growth = 4;

}  // namespace

ErrorControl::ErrorControl(Space space, MPI_Comm comm, const Fields& initial)
    : space_(std::move(space)), comm_(comm), work_("error_control::work", initial.front().size()) {
  for (const ConstVector& field : initial) {
    copy(space_, field, initial_.emplace_back("error_control::initial", field.size()));
    copy(space_, field, earlier_.emplace_back("error_control::earlier", field.size()));
  }
}

void ErrorControl::start_small(double span) {
  forget();
  history_.proposal = first_share * span;
  history_.least_dt = 0.1 * first_share * span;
}

double ErrorControl::allowed_growth(std::size_t field, double dt, const ConstVector& before,
                                    const ConstVector& after, double& range) const {
  copy(space_, after, work_);
  axpby(space_, -1, initial_[field], 1, work_);
  range = std::max(range, extremes(space_, comm_, work_).magnitude());
  if (history_.steps < blind_steps) return 1;
  const double ratio = dt / history_.last_dt;
  copy(space_, after, work_);
  axpby(space_, -1 - ratio, before, 1, work_);
  axpby(space_, ratio, earlier_[field], 1, work_);
  const double error = extremes(space_, comm_, work_).magnitude() * ratio / (1 + ratio);
  const double allowed = tolerance * range + 1e-9 * extremes(space_, comm_, after).magnitude();
  return error > 0 ? std::clamp(std::sqrt(allowed / error), 0.1, most_growth) : most_growth;
}

bool ErrorControl::judge(double dt, const Fields& before, const Fields& after) {
  std::array ranges{history_.range, history_.temperature_range};
  double factor = most_growth;
  for (std::size_t k = 0; k < after.size(); ++k)
    factor = std::min(factor, allowed_growth(k, dt, before[k], after[k], ranges.at(k)));
  // Round down to a power of 2^(1/4), so that the steps do not depend on the partition or solver.
  history_.proposal =
      std::max(dt * std::exp2(std::floor(4 * std::log2(factor)) / 4), history_.least_dt);
  if (factor < 0.5 && dt > 2 * history_.least_dt) return false;
  history_.range = ranges[0];
  history_.temperature_range = ranges[1];
  return true;
}

void ErrorControl::accept(double dt, const Fields& before) {
  for (std::size_t k = 0; k < before.size(); ++k) copy(space_, before[k], earlier_[k]);
  history_.steps = std::min(history_.steps + 1, blind_steps);
  history_.last_dt = dt;
}

}  // namespace flow3d
