#pragma once

#include "grid/cell.hpp"

namespace flow3d {

/// WI in m^3, and Peaceman's equivalent radius.
struct WellIndex {
  double value;
  double radius;
};

/// For a well along the one of the cell's own axes that is nearest its direction. For a box this is
/// Peaceman's formula; another shape counts as the box that has its second moments.
WellIndex peaceman(const Cell& cell, const Vec3* nodes, const Vec3& k, const Vec3& direction,
                   double radius, double skin);

}  // namespace flow3d
