#pragma once

// What a run tells the person who watches it.

#include "core/stopwatch.hpp"
#include "output/report.hpp"
#include "output/steps.hpp"

namespace flow3d {

/// Puts the devices, the versions and the place of each phase into the report.
void describe_machine(MPI_Comm comm, Backend backend, Report& report);

void log_machine(const Report& report);

/// The machine, and where each phase runs.
void log_opening(const Report& report);

/// A line for the first step, for each tenth of the run, and otherwise every few seconds.
class ProgressLog {
 public:
  explicit ProgressLog(double done_before = 0) : done_before_(done_before) {}

  void add(const StepRecord& step, double fraction_done);

 private:
  double done_before_;
  Stopwatch elapsed_, since_line_;
  int tenths_logged_ = -1;
};

/// Takes the range of the pressure and, with heat, of the temperature.
void log_closing(const Report& report, const std::vector<Extremes>& ranges);

/// Says so if the deck names no law of density, and the exponential one of newer GEOS might move
/// the pressures by over 0.1% of their range. See PressureSwing::by_storage.
void log_density_law(const Case& input, Extremes pressure, double stored_change);

}  // namespace flow3d
