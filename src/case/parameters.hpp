#pragma once

// A deck's numerical settings, with GEOS's defaults wherever those can reach the answer.

#include <cmath>
#include <optional>
#include <string>

#include "core/amg_options.hpp"

namespace flow3d {

enum class ResidualNorm { max, l2 };
enum class LineSearchAction { none, attempt, require };

struct LineSearchParameters {
  LineSearchAction action = LineSearchAction::attempt;
  int max_cuts = 4;
  double cut_factor = 0.5;
  double residual_factor = 1;  ///< The search starts when the norm grows by more than this.
  int first_iteration = 0;
};

/// The linear tolerance of each Newton iteration: fixed, or following the residual's decline.
struct Forcing {
  double tolerance = 1e-6;
  bool adaptive = false;
  double weakest = 1e-3;
  double strongest = 1e-8;
  double gamma = 0.1;
  double exponent = 1;
};

struct NewtonParameters {
  double tolerance = 1e-6;
  int max_iterations = 5;       ///< Assemblies; the last update is never tested.
  bool limit_is_given = false;  ///< If false, max_iterations only steers the step size.
  int min_iterations = 1;
  ResidualNorm norm = ResidualNorm::max;
  double min_normalizer = 0;  ///< kg
  double max_norm = HUGE_VAL;
  double max_pressure_change = -1;  ///< Pa in one update; no limit unless positive.
  bool allow_negative_pressure = true;
  bool allow_negative_well_pressure = true;
  LineSearchParameters line_search;
  Forcing forcing;
};

struct StepParameters {
  std::optional<double> initial_dt;  ///< s
  int max_attempts = 2;              ///< GEOS calls this maxTimeStepCuts.
  double cut_factor = 0.5;
  int max_substeps = 10;
  bool allow_unconverged = false;
  double increase_limit = 0.4;  ///< dt grows below this fraction of Newton's max_iterations.
  double decrease_limit = 0.7;
  double increase_factor = 2;
  double decrease_factor = 0.5;
  int hold_cycles = 10;  ///< The cycles for which dt stays fixed after a cut.
};

/// The deck's linear solver settings, with methods under GEOS's names.
struct LinearParameters {
  std::optional<std::string> backend;
  std::string method = "direct";
  std::optional<std::string> preconditioner;  ///< GEOS's default is iluk.
  int max_iterations = 200;
  int restart = 200;
  int ilu_fill = 0;
  double ilu_threshold = 0;
  AmgOptions amg;
};

}  // namespace flow3d
