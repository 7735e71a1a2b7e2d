#pragma once

// A Cartesian or radial mesh, and its partition into boxes.

#include <array>
#include <optional>

#include "case/case.hpp"
#include "core/host_loops.hpp"
#include "core/types.hpp"
#include "mesh/mesh.hpp"

namespace flow3d {

/// A count or an index along x, y and z.
using Index3 = std::array<int, 3>;

inline GlobalIndex product(const Index3& n) { return GlobalIndex{n[0]} * n[1] * n[2]; }

/// Into how many slabs to cut each axis. The automatic split cuts the fewest faces. Where the rank
/// count has no factors that fit the mesh, it uses fewer ranks and leaves the last ones empty.
Index3 choose_split(const Index3& cells, int ranks, const std::optional<Index3>& wanted);

/// A box of cells, numbered with x fastest.
struct Piece {
  Index3 first{};
  Index3 size{};

  GlobalIndex index_of(const Index3& cell) const {
    return cell[0] - first[0] +
           size[0] * (cell[1] - first[1] + GlobalIndex{size[1]} * (cell[2] - first[2]));
  }

  template <class Index>
  Index3 cell_at(Index index) const {
    const Index line = index / size[0];
    return {first[0] + static_cast<int>(index % size[0]),
            first[1] + static_cast<int>(line % size[1]),
            first[2] + static_cast<int>(line / size[1])};
  }
};

/// visit(number, cell) for each cell of the piece, in any order.
template <class Visit>
void for_each_cell(const Piece& piece, const Visit& visit) {
  for_each_on_host(product(piece.size), [&](std::size_t index) {
    const int number = static_cast<int>(index);
    visit(number, piece.cell_at(number));
  });
}

/// Along each axis, the slabs' thicknesses differ by one cell at most.
Piece piece_of(int rank, const Index3& cells, const Index3& split);
int owner_of(const Index3& cell, const Index3& cells, const Index3& split);

Index3 cell_counts(const MeshInput& spec);

std::vector<double> nodes_along(const Axis& axis);

/// What `block_at` meant to GEOS before March 2024, when its names ran fastest in z.
std::vector<int> in_older_block_order(const MeshInput& spec);

/// Each rank makes its own piece, and no more. A cell's id is i + nx (j + ny k). Collective.
Mesh make_box_mesh(MPI_Comm comm, const MeshInput& spec, const Index3& split);

}  // namespace flow3d
