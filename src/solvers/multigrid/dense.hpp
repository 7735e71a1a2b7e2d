#pragma once

// The coarsest level, which is one rank's alone and small enough to invert.

#include "solvers/multigrid/level.hpp"

namespace flow3d::multigrid {

/// A dense matrix is padded with zeros to a multiple of this.
inline constexpr int dense_block = 32;

/// The matrix is by rows. A row whose pivot vanishes against its `diagonal` is left out: its row
/// and column of the result are 0.
void invert_in_place(const Vector& matrix, const ConstVector& diagonal, Arena& arena);

/// By rows. Where A is singular, one node of each closed compartment is held at 0.
Vector invert(const Network& A, Arena& arena);

/// z = A^-1 b
void apply_inverse(const ConstVector& inverse, const Level& level);

}  // namespace flow3d::multigrid
