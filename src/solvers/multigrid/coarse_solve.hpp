#pragma once

// The direct solve on the coarsest level, which is one rank's alone and small enough to invert.

#include <cmath>

#include "runtime/limits.hpp"
#include "solvers/multigrid/level.hpp"

namespace flow3d::multigrid {

/// A dense matrix is padded with zeros to a multiple of this.
inline constexpr int dense_block = 32;

/// The most rows that a GPU inverts. A small level costs its launches, and on a card with fast
/// doubles, inverting 750 rows costs less. That takes n^3 multiply-adds in double precision, so a
/// card with slow doubles gets the n that takes it as long.
inline int largest_inverse(const Limits& device) {
  return static_cast<int>(750 / std::cbrt(std::max(device.double_slowdown, 2) / 2.0));
}

inline constexpr int pivot_registers = 128;

/// Holds two copies of a block, and a threshold for each pivot.
inline TeamShape pivot_team(const Limits& device) {
  constexpr int entries = dense_block * dense_block;
  TeamShape shape = team_of(entries / 2, device, pivot_registers);
  shape.scratch_bytes = (2 * entries + dense_block) * sizeof(double);
  return shape;
}

/// Multiplies one row of the inverse.
inline TeamShape dense_row_team(const Limits& device) { return team_of(128, device); }

/// The matrix is by rows. A row whose pivot vanishes against its `diagonal` is left out: its row
/// and column of the result are 0.
void invert_in_place(const Space& space, const Vector& matrix, const ConstVector& diagonal,
                     Arena& arena);

/// By rows. Where A is singular, one node of each closed compartment is held at 0.
Vector invert(const LevelMatrix& A, Arena& arena);

/// z = A^-1 b. Moves 8 bytes for each entry of the inverse.
void apply_inverse(const ConstVector& inverse, const Level& level);

}  // namespace flow3d::multigrid
