#pragma once

// The CSV files that get their rows as soon as a step is done. These are for rank 0.

#include "flow/reservoir.hpp"
#include "output/folder.hpp"

namespace flow3d {

/// One accepted time step. The iterations include those of the attempts that were cut.
struct StepRecord {
  GlobalIndex number;
  double time;  ///< The time at the end of the step, in s.
  double dt;
  int cuts;
  GlobalIndex newton_iterations;
  GlobalIndex linear_iterations;
  double residual_norm;
  bool converged;  ///< False only where the deck sets allowNonConverged.
  Balance balance;
};

std::vector<Planned> plan_step_files(const Case& input);

/// Whether steps.csv has a row after that step.
bool has_steps_after(const Folder& folder, GlobalIndex step);

void begin_step_files(Folder& folder, const Case& input);

/// For the step that the reservoir has just accepted.
void write_step(Folder& folder, const Case& input, const StepRecord& step,
                const Reservoir& reservoir);

}  // namespace flow3d
