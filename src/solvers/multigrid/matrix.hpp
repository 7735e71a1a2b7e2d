#pragma once

// A matrix as multigrid holds it: a graph whose edges have the conductances t_ij = -a_ij, and whose
// nodes have the row sums s_i = sum_j a_ij. The product is the net flow out of each node:
//
//     (A x)_i = s_i x_i + sum_j t_ij (x_i - x_j)
//
// Single precision is enough for this form. It changes each conductance by a part in 10^7, where a
// rounded diagonal would lose a small row sum altogether. Nothing requires t_ij = t_ji.

#include <cmath>
#include <variant>

#include "solvers/multigrid/border.hpp"
#include "solvers/multigrid/diagonals.hpp"
#include "sparse/matrix.hpp"

namespace flow3d::multigrid {

struct alignas(8) Edge {
  int to;
  float t;
};

/// The conductance of an edge that the matrix does not have. It adds nothing to a sum, and yet
/// differs from an entry that is 0 for now.
inline constexpr float no_entry = -0.0F;

FLOW3D_PORTABLE bool exists(Edge edge) { return edge.t != 0 || !std::signbit(edge.t); }

/// On a GPU, neighbouring threads then read neighbouring edges. On a CPU, this is CSR.
inline constexpr int slice_height = config::has_gpu ? 32 : 1;

/// A CPU takes edges in fours, since it predicts the end of a row no better than that of a group.
/// Each row is padded to a multiple of this.
inline constexpr int row_step = config::has_gpu ? 1 : 4;

/// Sliced ELLPACK: edge k of row i is at (starts[i / height] + k) height + i % height. With the
/// row sum, a product reads 8 bytes for each edge and 8 for each row.
struct SlicedEll {
  Array<int> starts;
  Array<int> lengths;
  Array<Edge> edges;
};

/// Edges that lead from each node i to i + offset, for a few offsets, and so need no indices. With
/// the row sum, a product reads 28 bytes for each row, or 16 if it is symmetric.
struct Stencil {
  static constexpr int arms = 6;
  static constexpr int axes = arms / 2;

  Fixed<int, arms> offsets{};  ///< -a, -b, -c, a, b, c with a <= b <= c; 0 if unused.
  Array<float> t;              ///< Arm after arm.
  bool symmetric = false;      ///< Then each face is read once, from the positive arm.
};

using Edges = std::variant<SlicedEll, Stencil>;

struct LevelMatrix {
  Space space;
  int nodes = 0;
  Edges edges;    ///< Between this rank's ordinary nodes.
  Border border;  ///< All others.
  Array<float> row_sum;
  int longest_ordinary_row = 0;  ///< Of the CSR matrix that it came from, if that has longer ones.
  bool has_stray_entries = false;  ///< Whether the border has entries that miss the stencil.
  std::optional<SlicedDiagonals> diagonals{};  ///< A copy of the finest level's edges.

  const Distribution& distribution() const { return border.halo->distribution(); }
};

/// On all ranks. A stencil counts all its arms. Collective.
GlobalIndex count_edges(const LevelMatrix& A);

/// Room for rows of these lengths, whose edges are yet to be written.
SlicedEll make_sliced_ell(const Space& space, const Array<const int>& room, Arena& arena);

enum class Format { fastest, sliced_ell };

/// The pattern of A, as a stencil if it has constant offsets. Its values are yet to be taken.
LevelMatrix take_pattern(const Matrix& A, Format format, Arena& arena);

/// A power of 2 that brings a typical diagonal entry to about 1. Collective.
double choose_scale(const Matrix& A, Arena& arena);

/// Whether multigrid can be used. If several faults hold, the last of them is reported.
enum class SetupStatus { ready, out_of_range, bad_diagonal, no_coarsening, not_set_up };

/// Fills the level's matrix from scale * A. Collective.
SetupStatus take_values(const Matrix& A, double scale, LevelMatrix& level, Arena& arena);

}  // namespace flow3d::multigrid
