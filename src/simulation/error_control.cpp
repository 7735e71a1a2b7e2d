#include "simulation/error_control.hpp"

#include <algorithm>
#include <cmath>

namespace flow3d {
namespace {

/// For one step, as a share of the range. A decaying mode is then off by 0.4% at most.
constexpr double tolerance = 2e-4;

/// The first two steps have no estimate, since cells without storage answer a jump at once.
constexpr int blind_steps = 2;
constexpr double first_share = 1e-4;
constexpr double most_growth = 4;

}  // namespace

ErrorControl::ErrorControl(MPI_Comm comm, const ConstVector& pressure)
    : comm_(comm),
      initial_("error_control::initial", pressure.size()),
      earlier_("error_control::earlier", pressure.size()),
      work_("error_control::work", pressure.size()) {
  copy(pressure, initial_);
  copy(pressure, earlier_);
}

void ErrorControl::start_small(double span) {
  history_ = {0, 0, first_share * span, 0.1 * first_share * span, history_.range};
}

bool ErrorControl::judge(double dt, const ConstVector& before, const ConstVector& after) {
  copy(after, work_);
  axpby(-1, initial_, 1, work_);
  const double range = std::max(history_.range, extremes(comm_, work_).magnitude());
  double factor = 1;
  if (history_.steps == blind_steps) {
    const double ratio = dt / history_.last_dt;
    copy(after, work_);
    axpby(-1 - ratio, before, 1, work_);
    axpby(ratio, earlier_, 1, work_);
    const double error = extremes(comm_, work_).magnitude() * ratio / (1 + ratio);
    const double allowed = tolerance * range + 1e-9 * extremes(comm_, after).magnitude();
    factor = error > 0 ? std::clamp(std::sqrt(allowed / error), 0.1, most_growth) : most_growth;
  }
  // In quarters of an octave, so that other ranks and solvers take the same steps.
  history_.proposal =
      std::max(dt * std::exp2(std::floor(4 * std::log2(factor)) / 4), history_.least_dt);
  if (factor < 0.5 && dt > 2 * history_.least_dt) return false;
  history_.range = range;
  return true;
}

void ErrorControl::accept(double dt, const ConstVector& before) {
  copy(before, earlier_);
  history_.steps = std::min(history_.steps + 1, blind_steps);
  history_.last_dt = dt;
}

}  // namespace flow3d
