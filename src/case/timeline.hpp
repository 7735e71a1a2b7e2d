#pragma once

// How conditions change in time.

#include <algorithm>
#include <cmath>
#include <vector>

#include "case/function.hpp"

namespace flow3d {

/// Two times that differ by no more than this are the same, typed or computed in two ways.
inline double rounding_of_time(double time) { return 1e-14 * std::abs(time); }

/// A time step, in s.
struct TimeSpan {
  double begin;
  double end;

  double length() const { return end - begin; }

  /// Just before the end. What holds then is in force in the step, even if it jumps at the end.
  double last_moment() const { return end - std::min(4 * rounding_of_time(end), length() / 2); }
};

/// The moments at which something changes.
struct Timeline {
  std::vector<double> jumps;  ///< The times at which a value is discontinuous.
  std::vector<double> knots;  ///< The jumps, and all other knots of tables.
  std::vector<double> bends;  ///< The knots, and times that resolve each formula's rises and falls.

  /// Adds the knots and jumps of a table's time axis.
  void add(const Table& table, std::size_t axis = 0);

  /// Adds the times of all the tables within a function. A formula is sampled over the span.
  void add(const Function& function, TimeSpan span);

  /// Adds the ends of the window as jumps, and the times of `within` that fall inside it.
  void add(TimeSpan window, const Timeline& within);

  /// Adds the jumps to the knots and the knots to the bends, then sorts and removes duplicates.
  void sort();
};

/// The first of these ascending moments that is after the time by more than rounding, or infinity.
double next_after(const std::vector<double>& moments, double time);

/// The mean of a function over a step, with its other arguments fixed. Given its bends, that is
/// exact for tables, and good to about 7 digits for formulas.
double mean_over(TimeSpan span, const std::vector<double>& bends, Evaluator& evaluate,
                 Arguments at);

}  // namespace flow3d
