#pragma once

// A visit to a small level of several ranks, whose cost is its messages. With y = D^-1 b, one sweep
// before the correction and one after are the same as
//
//     b_coarse = P^T (D - A) y,       z = (2 I - D^-1 A) y + (I - D^-1 A) P z_coarse.
//
// With those three matrices multiplied out, a visit has two halo exchanges for any P, and for any
// ranks that the coarse level lies on.

#include "solvers/multigrid/coarsening.hpp"

namespace flow3d::multigrid {

struct DeviceCsr {
  Array<int> offsets, columns;
  Vector values;
};

struct Transfer {
  Ghosts fine, coarse;  ///< Of y, and of z_coarse.
  DeviceCsr restriction, smoothing, prolongation;
};

}  // namespace flow3d::multigrid
