#include "simulation/stepper.hpp"

#include <cmath>

#include "core/log.hpp"

namespace flow3d {

void Stepper::advance(double time, double dt,
                      const std::function<void(const StepRecord&)>& on_step) {
  control_.begin_cycle(dt);
  double remaining = dt;
  for (int substep = 0; remaining > 0; ++substep) {
    if (substep == parameters_.max_substeps) {
      throw Error(ExitStatus::no_convergence,
                  fmt::format("{} sub-steps covered only {:g} s of the step of {:g} s from {:g} s; "
                              "shorten the step, or raise maxSubSteps",
                              substep, dt - remaining, dt, time));
    }
    const StepRecord step =
        take_step(time + (dt - remaining), substep == 0 ? dt : control_.next_substep(remaining));
    remaining -= step.dt;
    on_step(step);
  }
  control_.end_cycle();
}

void Stepper::restore(const StepperState& state) {
  control_.restore(state.habit);
  steps_ = state.steps;
  cuts_ = state.cuts;
  unconverged_ = state.unconverged;
}

StepRecord Stepper::take_step(double time, double dt) {
  const SolverEffort before = reservoir_.state().effort;
  NewtonResult result = reservoir_.attempt(time, dt);
  int cuts = 0;
  const auto failure = [&] {
    return fmt::format(
        "the step of {:g} s from {:g} s did not converge, at a residual norm of {:.2e}: {}", dt,
        time, result.norm, result.failure);
  };
  for (; !result.converged() && cuts + 1 < parameters_.max_attempts; ++cuts) {
    log_line("cut: {}", failure());
    ++cuts_;
    dt = control_.cut(dt);
    result = reservoir_.attempt(time, dt);
  }

  if (!result.converged()) {
    if (!parameters_.allow_unconverged || !std::isfinite(result.norm)) {
      throw Error(ExitStatus::no_convergence,
                  failure() +
                      ". Shorten the step (forceDt, maxEventDt, initialDt), or raise "
                      "maxTimeStepCuts, newtonMaxIter or krylovMaxIter");
    }
    warn("{}; it is accepted, since allowNonConverged is 1", failure());
    ++unconverged_;
  }
  reservoir_.accept();
  control_.accept(dt, result.iterations);

  const SolverEffort& after = reservoir_.state().effort;
  return {++steps_,
          time + dt,
          dt,
          cuts,
          after.newton_iterations - before.newton_iterations,
          after.linear_iterations - before.linear_iterations,
          result.norm,
          result.converged(),
          reservoir_.state().balance};
}

}  // namespace flow3d
