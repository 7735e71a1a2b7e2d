#pragma once

#include "mesh/mesh.hpp"

namespace flow3d {

/// WI in m^3, and Peaceman's equivalent radius.
struct WellIndex {
  double value;
  double radius;
  double length = 0;  ///< Of the well that it is for.
};

/// The well index for a well along that axis of the cell which is nearest to `direction`. For a box
/// this is Peaceman's formula; any other shape is treated as the box with the same second moments.
WellIndex peaceman(const Cell& cell, const Vec3* nodes, const Vec3& k, const Vec3& direction,
                   double radius, double skin);

/// The rock around a well. Net-to-gross is already in kx and ky.
struct WellRock {
  Vec3 k;
  double net_to_gross;
};

/// For a well through the whole of a cell: Peaceman's index, or its form for a corner-point grid.
WellIndex whole_cell_index(const Mesh& mesh, int cell, const WellRock& rock, const Vec3& direction,
                           double radius, double skin);

/// For a stretch of well within the cell: the indices of its projections on the cell's axes. Its
/// own index is the root of the sum of their squares.
std::vector<WellIndex> projected_indices(const Mesh& mesh, int cell, const WellRock& rock,
                                         const Vec3& stretch, double radius, double skin);

}  // namespace flow3d
