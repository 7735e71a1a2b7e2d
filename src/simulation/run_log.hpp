#pragma once

// What a run tells the person who watches it.

#include "core/stopwatch.hpp"
#include "output/report.hpp"
#include "output/step_history.hpp"

namespace flow3d {

/// Puts the devices, the versions and the place of each phase into the report.
void describe_machine(Backend backend, Report& report);

void log_machine(const Report& report);

/// The machine, the solver and the warnings.
void log_opening(const Report& report);

/// Logs the fields' ranges, and warns of values in the wrong units. Collective.
void log_fields(MPI_Comm comm, const InitialFields& fields);

/// A line for the first step, for each tenth of the run, and otherwise every few seconds.
class ProgressLog {
 public:
  void add(const StepRecord& step, double fraction_done);

 private:
  Stopwatch elapsed_, since_line_;
  int tenths_logged_ = -1;
};

void log_closing(const Report& report, Extremes pressure);

}  // namespace flow3d
