#pragma once

#include <vector>

namespace flow3d {

enum class Interpolation { linear, nearest, upper, lower };

inline constexpr int max_table_axes = 4;

/// Values on a grid of up to four axes, the first of which runs fastest.
struct Table {
  std::vector<std::vector<double>> axes;  ///< Each increases strictly.
  std::vector<double> values;
  Interpolation interpolation = Interpolation::linear;
};

/// The point has a coordinate for each axis. It is clamped to them: there is no extrapolation.
double interpolate(const Table& table, const double* point);

/// For a table with one axis.
inline double value_at(const Table& table, double x) { return interpolate(table, &x); }

/// The slope of a linear table with one axis. On a knot, this is the slope to its left.
double slope_at(const Table& table, double x);

}  // namespace flow3d
