#pragma once

#include "flow/fields.hpp"

namespace flow3d {

/// A two-point flux is exact for every linear pressure only where the mesh is K-orthogonal: where
/// K n points along d, the way from the cell's centre to the face's. This is the angle between the
/// two, in degrees, over the inner sides of the simulated cells.
struct Skew {
  double mean = 0;
  double worst = 0;
  GlobalIndex worst_cell = -1;  ///< Its id, or -1 if there is no such side.
};

/// Collective.
Skew measure_skew(const Mesh& mesh, const InitialFields& fields, const Case& input);

}  // namespace flow3d
