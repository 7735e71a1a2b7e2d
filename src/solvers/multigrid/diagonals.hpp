#pragma once

// A grid that has lost its inactive cells, or has many faults, is no stencil. Yet neighbouring
// rows still share most of their offsets j - i. Stored by those diagonals, they need no indices,
// and a CPU's vector instructions take them all at once.

#include <cstdint>
#include <optional>

#include "runtime/arena.hpp"

namespace flow3d::multigrid {

struct SlicedEll;

/// A copy of a matrix in sliced ELLPACK, for a CPU's sweeps. On diagonal d, row i has the edge to
/// i + offsets[d], whose conductance is t[d height + i % height], or 0 if there is none.
struct SlicedDiagonals {
  static constexpr int height = 8;

  /// The diagonals of slice s run from starts[s] to starts[s + 1]. A slice that has none is too
  /// irregular, and is left to the original.
  Array<int> starts;
  Array<int> offsets;
  Array<float> t;
  Array<std::uint8_t> diagonal_of;  ///< For each edge of the original, counted within its slice.
};

/// With their values. Nothing, if the sweeps would gain no time. Only for a CPU.
std::optional<SlicedDiagonals> find_diagonals(const Space& space, const SlicedEll& A, Arena& arena);

/// Takes the new values of the same edges.
void refresh_diagonals(const Space& space, const SlicedEll& A, const SlicedDiagonals& diagonals);

}  // namespace flow3d::multigrid
