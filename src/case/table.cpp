#include "case/table.hpp"

#include <algorithm>
#include <array>

namespace flow3d {
namespace {

/// A place on an axis: this knot, and a fraction of the way to the next.
struct Place {
  std::size_t knot;
  double fraction;
};

Place locate(const std::vector<double>& axis, double x, Interpolation interpolation) {
  if (x <= axis.front()) return {0, 0};
  if (x >= axis.back()) return {axis.size() - 1, 0};

  // axis[k - 1] < x <= axis[k], so that "lower" gives the previous value exactly on a knot.
  const std::size_t k = std::lower_bound(axis.begin(), axis.end(), x) - axis.begin();
  switch (interpolation) {
    case Interpolation::linear: return {k - 1, (x - axis[k - 1]) / (axis[k] - axis[k - 1])};
    case Interpolation::nearest: return {x - axis[k - 1] <= axis[k] - x ? k - 1 : k, 0};
    case Interpolation::upper: return {k, 0};
    case Interpolation::lower: break;
  }
  return {k - 1, 0};
}

}  // namespace

double interpolate(const Table& table, const double* point) {
  // The corners of the surrounding grid cell that have any weight, built up axis by axis.
  std::array<std::size_t, 1U << max_table_axes> index{0};
  std::array<double, 1U << max_table_axes> weight{1};
  std::size_t corners = 1;
  std::size_t stride = 1;
  for (std::size_t a = 0; a < table.axes.size(); ++a) {
    const auto [knot, fraction] = locate(table.axes[a], point[a], table.interpolation);
    for (std::size_t c = 0; c < corners; ++c) {
      index[c] += knot * stride;
      if (fraction == 0) continue;
      index[corners + c] = index[c] + stride;
      weight[corners + c] = weight[c] * fraction;
      weight[c] *= 1 - fraction;
    }
    if (fraction != 0) corners *= 2;
    stride *= table.axes[a].size();
  }

  double value = 0;
  for (std::size_t c = 0; c < corners; ++c) value += weight[c] * table.values[index[c]];
  return value;
}

double slope_at(const Table& table, double x) {
  const std::vector<double>& axis = table.axes.front();
  if (x <= axis.front() || x > axis.back()) return 0;
  const std::size_t k = std::lower_bound(axis.begin(), axis.end(), x) - axis.begin();
  return (table.values[k] - table.values[k - 1]) / (axis[k] - axis[k - 1]);
}

}  // namespace flow3d
