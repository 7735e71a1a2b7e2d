#include "simulation/stepper.hpp"

#include <cmath>

#include "core/log.hpp"

namespace flow3d {
namespace {

/// The first step of about dt within the span. Two equal ones are better than a long one and a
/// sliver.
TimeSpan first_step(TimeSpan span, double dt) {
  if (dt >= (1 - 1e-9) * span.length()) return span;
  const double end = span.begin + std::min(dt, span.length() / 2);
  return {span.begin, std::min(std::max(end, span.begin + 16 * rounding_of_time(end)), span.end)};
}

}  // namespace

Stepper::Stepper(Reservoir& reservoir, const Case& input, MPI_Comm comm)
    : reservoir_(reservoir),
      schedule_(input.schedule),
      parameters_(input.steps),
      control_(input.steps, input.newton.max_iterations) {
  if (schedule_.adaptive) errors_.emplace(reservoir.space(), comm, reservoir.fields());
}

StepperState Stepper::state() const {
  return {control_.state(), errors_ ? errors_->history() : ErrorHistory(), steps_, cuts_,
          unconverged_};
}

void Stepper::restore(const StepperState& state,
                      const std::vector<std::vector<double>>& earlier_fields) {
  control_.restore(state.habit);
  if (errors_) {
    errors_->restore(state.errors);
    for (std::size_t k = 0; k < earlier_fields.size(); ++k)
      copy_in(earlier_fields[k], errors_->earlier()[k]);
  }
  steps_ = state.steps;
  cuts_ = state.cuts;
  unconverged_ = state.unconverged;
}

bool Stepper::jumps_at(double time) const {
  const double rounding = rounding_of_time(time);
  return time > schedule_.start &&
         next_after(schedule_.timeline.jumps, std::nextafter(time - 2 * rounding, -HUGE_VAL)) <=
             time + rounding;
}

double Stepper::begin_cycle(const Cycle& cycle) {
  cycle_ = cycle;
  substeps_ = 0;
  if (errors_ && !cycle.adaptive) errors_->forget();
  const TimeSpan span = cycle.span;
  if (reservoir_.state().time > span.begin) return span.end;

  if (cycle.adaptive && cycle.may_shorten) cycle_.span = next_span();
  if (!cycle.adaptive && !cycle.forced) {
    if (schedule_.transient && jumps_at(span.begin)) control_.start_small(span.length());
    if (control_.state().ramp > 0) cycle_.span = first_step(span, control_.state().ramp);
  }
  cycle_.interrupted = cycle.interrupted || cycle_.span.end < span.end;
  control_.begin_cycle(cycle_.span.length());
  return cycle_.span.end;
}

TimeSpan Stepper::next_span() {
  const Timeline& timeline = schedule_.timeline;
  TimeSpan span{std::max(cycle_.span.begin, reservoir_.state().time), cycle_.span.end};
  const double stop = next_after(cycle_.adaptive ? timeline.bends : timeline.jumps, span.begin);
  if (stop < span.end - rounding_of_time(span.end)) span.end = stop;
  if (!cycle_.adaptive) return control_.was_cut() ? first_step(span, control_.proposal()) : span;

  if (!errors_->has_started()) errors_->start_small(span.length());
  return first_step(span, errors_->proposal());
}

std::string Stepper::failure() const {
  return fmt::format(
      "the step of {:g} s from {:g} s {}: {}", span_.length(), span_.begin,
      result_.physical ? fmt::format("did not converge, at a residual norm of {:.2e}", result_.norm)
                       : "has no physical answer",
      result_.failure);
}

void Stepper::give_up_or_warn() {
  if (!result_.physical) {
    throw Error(ExitStatus::no_convergence,
                failure() +
                    ". Take out less fluid, or check the reference pressures, and that "
                    "compressibilities are in 1/Pa");
  }
  if (!parameters_.allow_unconverged || !std::isfinite(result_.norm)) {
    throw Error(ExitStatus::no_convergence,
                failure() +
                    ". Shorten the step (forceDt, maxEventDt, initialDt), or raise "
                    "maxTimeStepCuts, newtonMaxIter or krylovMaxIter");
  }
  warn("{}; it is accepted, since allowNonConverged is 1", failure());
  ++unconverged_;
}

void Stepper::solve_step() {
  span_ = next_span();
  if (substeps_ == parameters_.max_substeps) {
    throw Error(ExitStatus::no_convergence,
                fmt::format("{} sub-steps reached only {:g} s of the cycle to {:g} s, after {}. "
                            "Shorten the step, or raise maxSubSteps",
                            substeps_, span_.begin, cycle_.span.end, last_failure_));
  }
  effort_before_ = reservoir_.state().effort;
  for (step_cuts_ = 0;;) {
    result_ = reservoir_.attempt(span_);
    if (!result_.converged() && step_cuts_ + 1 < parameters_.max_attempts) {
      log_line("cut: {}", last_failure_ = failure());
      ++step_cuts_;
      ++cuts_;
      span_.end = span_.begin + control_.cut(span_.length());
      continue;
    }
    if (!result_.converged()) give_up_or_warn();
    if (!cycle_.adaptive ||
        errors_->judge(span_.length(), reservoir_.fields(), reservoir_.trial_fields()))
      return;
    const TimeSpan shorter = first_step(span_, errors_->proposal());
    if (shorter.end == span_.end) return;
    span_ = shorter;
  }
}

StepRecord Stepper::accept_step() {
  const double dt = span_.length();
  if (cycle_.adaptive) errors_->accept(dt, reservoir_.fields());
  if (cycle_.adaptive && jumps_at(span_.end)) errors_->forget();
  reservoir_.accept();
  control_.accept(dt, result_.iterations, cycle_.interrupted);
  substeps_ = control_.was_cut() && !cycle_.adaptive && !jumps_at(span_.end) ? substeps_ + 1 : 0;
  if (!has_steps_left()) control_.end_cycle();

  const SolverEffort& effort = reservoir_.state().effort;
  return {++steps_,
          span_.end,
          dt,
          step_cuts_,
          effort.newton_iterations - effort_before_.newton_iterations,
          effort.linear_iterations - effort_before_.linear_iterations,
          result_.norm,
          result_.converged(),
          reservoir_.state().balance};
}

}  // namespace flow3d
