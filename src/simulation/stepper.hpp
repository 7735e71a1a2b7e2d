#pragma once

#include <optional>

#include "output/steps.hpp"
#include "simulation/events.hpp"
#include "simulation/step_control.hpp"

namespace flow3d {

struct StepperState {
  StepControlState habit;  ///< The name is a key in restart files, so it cannot change.
  ErrorHistory errors;
  GlobalIndex steps = 0;
  GlobalIndex cuts = 0;
  GlobalIndex unconverged = 0;
};

/// Carries a reservoir through the cycles of the event loop. A cycle takes several steps if a
/// condition jumps within it, or a step is cut. All is collective.
class Stepper {
 public:
  /// The reservoir must be in its initial state. It and the case must outlive the Stepper.
  Stepper(Reservoir& reservoir, const Case& input, MPI_Comm comm);

  /// The step that the solver asks the events for.
  double proposal() const { return control_.proposal(); }

  /// Returns the cycle's end, which is sooner than the events' if accuracy needs that.
  double begin_cycle(const Cycle& cycle);

  bool has_steps_left() const { return reservoir_.state().time < cycle_.span.end; }

  /// Solves the cycle's next step, or throws. The reservoir's state stays as it is.
  void solve_step();

  /// Makes that step's result the state.
  StepRecord accept_step();

  StepperState state() const;

  /// Empty unless the steps follow the error.
  std::vector<Vector> earlier_fields() const {
    return errors_ ? errors_->earlier() : std::vector<Vector>();
  }
  void restore(const StepperState& state, const std::vector<std::vector<double>>& earlier_fields);

 private:
  bool jumps_at(double time) const;
  TimeSpan next_span();
  std::string failure() const;
  void give_up_or_warn();

  Reservoir& reservoir_;
  const Schedule& schedule_;
  StepParameters parameters_;
  StepControl control_;
  std::optional<ErrorControl> errors_;
  GlobalIndex steps_ = 0;
  GlobalIndex cuts_ = 0;
  GlobalIndex unconverged_ = 0;

  Cycle cycle_{};
  int substeps_ = 0;  ///< Sub-steps since a cut; a jump in a condition resets the count.
  std::string last_failure_;

  // The step that is being solved.
  TimeSpan span_{};
  NewtonResult result_;
  SolverEffort effort_before_;
  int step_cuts_ = 0;
};

}  // namespace flow3d
