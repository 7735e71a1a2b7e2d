#include "mesh/box.hpp"

#include <fmt/format.h>

#include <mutex>
#include <numeric>

#include "mesh/radial.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

/// The nodes of a hexahedron, as steps from its first.
constexpr std::array<Index3, 8> corner_steps{
    {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}}};

Index3 corner_of(const Index3& cell, int corner) {
  const Index3& step = corner_steps[corner];
  return {cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]};
}

/// The geometry of any cell of the grid, from its three axes.
struct Lattice {
  explicit Lattice(const MeshInput& input) : spec(input) {
    for (int axis = 0; axis < 3; ++axis) {
      const std::vector<int>& cells = spec.axes[axis].cells;
      nodes[axis] = nodes_along(spec.axes[axis]);
      for (std::size_t b = 0; b < cells.size(); ++b)
        intervals[axis].insert(intervals[axis].end(), cells[b], static_cast<int>(b));
    }
    if (spec.borehole) radial.emplace(*spec.borehole, nodes[0], nodes[1]);
  }

  const MeshInput& spec;
  std::array<std::vector<double>, 3> nodes;
  std::array<std::vector<int>, 3> intervals;  ///< The one that each cell lies in.
  std::optional<RadialNodes> radial;

  Vec3 node(const Index3& at) const {
    if (radial) return radial->position(at[0], at[1], nodes[2][at[2]]);
    return {nodes[0][at[0]], nodes[1][at[1]], nodes[2][at[2]]};
  }

  Vec3 far_node(const Index3& cell) const { return node(corner_of(cell, 6)); }

  /// By a formula for any shape of cell.
  template <class Formula>
  auto measure(const Index3& cell, const Formula& formula) const {
    static constexpr std::array in_order{0, 1, 2, 3, 4, 5, 6, 7};
    std::array<Vec3, 8> corners;
    for (const int corner : in_order) corners[corner] = node(corner_of(cell, corner));
    return formula(Cell{in_order.data(), CellType::hexahedron}, corners.data());
  }

  Vec3 centre(const Index3& cell) const {
    return radial ? measure(cell, centre_of) : 0.5 * (node(cell) + far_node(cell));
  }

  double volume(const Index3& cell) const {
    if (radial) return measure(cell, volume_of);
    const Vec3 width = far_node(cell) - node(cell);
    return width[0] * width[1] * width[2];
  }

  int block(const Index3& cell) const {
    std::size_t box = 0;
    for (int axis = 2; axis >= 0; --axis) {
      box = box * spec.axes[axis].cells.size() + intervals[axis][cell[axis]];
    }
    return spec.block_at[box];
  }
};

Piece nodes_of(const Piece& piece) {
  return {piece.first, {piece.size[0] + 1, piece.size[1] + 1, piece.size[2] + 1}};
}

void add_cells(const Lattice& lattice, const Piece& piece, const Index3& cells, Mesh& mesh) {
  const std::size_t count = product(piece.size);
  mesh.cell_nodes = {8, large_vector<int>(8 * count)};
  mesh.types.assign(count, CellType::hexahedron);
  if (count == 0) return;
  const Piece whole{{}, cells};
  const Piece corners = nodes_of(piece);
  mesh.nodes = large_vector<Vec3>(product(corners.size));
  for_each_cell(corners, [&](int n, const Index3& at) { mesh.nodes[n] = lattice.node(at); });

  mesh.id = large_vector<GlobalIndex>(count);
  mesh.volume = large_vector<double>(count);
  const int y = corners.size[0];
  const int z = corners.size[0] * corners.size[1];
  for_each_cell(piece, [&](int i, const Index3& cell) {
    const int n = static_cast<int>(corners.index_of(cell));
    const std::array nodes{n, n + 1, n + y + 1, n + y, n + z, n + z + 1, n + z + y + 1, n + z + y};
    std::copy(nodes.begin(), nodes.end(), mesh.cell_nodes[i]);
    mesh.id[i] = whole.index_of(cell);
    mesh.volume[i] = lattice.volume(cell);
  });
}

/// Finds the node sets and the extent of a radial mesh, and checks its cells. Collective.
void complete_radial(MPI_Comm comm, const Lattice& lattice, const Piece& piece, Mesh& mesh) {
  const Piece corners = nodes_of(piece);
  Box bounds = empty_box;
  mesh.node_sets.resize(radial_set_names.size());
  for (int n = 0; n < static_cast<int>(mesh.nodes.size()); ++n) {
    const Index3 at = corners.cell_at(n);
    const auto belongs = lattice.radial->sets_of(at[0], at[1]);
    for (std::size_t set = 0; set < belongs.size(); ++set) {
      if (belongs[set]) mesh.node_sets[set].push_back(n);
    }
    extend(bounds, mesh.nodes[n]);
  }
  for (int axis = 0; axis < 3; ++axis) {
    mesh.lower[axis] = global_min(comm, bounds.min[axis]);
    mesh.upper[axis] = global_max(comm, bounds.max[axis]);
  }
  collectively(comm, [&] {
    for (std::size_t i = 0; i < mesh.volume.size(); ++i) {
      if (mesh.volume[i] > 0) continue;
      throw bad_input(lattice.spec.where,
                      fmt::format("cell {} has no volume, or is inside out; keep the trajectory "
                                  "nearer to x = y = 0, or enlarge the last radius",
                                  mesh.id[i]));
    }
  });
}

/// A face whose other cell belongs to another rank.
struct Crossing {
  int cell;
  int face;
  Index3 other;
};

/// The axis and the sign of the outward normal, for each face of a hexahedron.
constexpr std::array<std::pair<int, int>, 6> directions{
    {{1, -1}, {0, 1}, {1, 1}, {0, -1}, {2, -1}, {2, 1}}};

/// Links the cells within the piece. In a ring, the second axis wraps around.
std::vector<Crossing> link_cells(const Piece& piece, const Index3& cells, bool is_ring,
                                 Mesh& mesh) {
  std::vector<Crossing> crossings;
  std::mutex guard;
  mesh.connections.across = {6, large_vector<int>(6 * product(piece.size))};
  for_each_cell(piece, [&](int i, const Index3& cell) {
    for (int face = 0; face < 6; ++face) {
      const auto [axis, step] = directions[face];
      Index3 other = cell;
      other[axis] += step;
      if (is_ring && axis == 1) other[axis] = (other[axis] + cells[axis]) % cells[axis];
      const int along = other[axis];
      const bool inside =
          piece.first[axis] <= along && along < piece.first[axis] + piece.size[axis];
      mesh.connections.across[i][face] =
          inside ? static_cast<int>(piece.index_of(other)) : no_neighbour;
      if (!inside && 0 <= along && along < cells[axis]) {
        const std::lock_guard lock(guard);
        crossings.push_back({i, face, other});
      }
    }
  });
  return crossings;
}

}  // namespace

Index3 cell_counts(const MeshInput& spec) {
  Index3 counts{};
  for (int axis = 0; axis < 3; ++axis) {
    counts[axis] = std::accumulate(spec.axes[axis].cells.begin(), spec.axes[axis].cells.end(), 0);
  }
  return counts;
}

// Cell m of N has the width (L/N) (1 + b (N - 1 - 2m) / (N - 1)), which sums to the nodes below.
std::vector<double> nodes_along(const Axis& axis) {
  if (!axis.nodes.empty()) return axis.nodes;
  std::vector<double> nodes;
  for (std::size_t b = 0; b < axis.cells.size(); ++b) {
    const int n = axis.cells[b];
    const double length = axis.ends[b + 1] - axis.ends[b];
    for (int m = 0; m < n; ++m) {
      const double shift = n > 1 ? axis.bias[b] * m * (n - m) / (n - 1) : 0;
      nodes.push_back(axis.ends[b] + length * (m + shift) / n);
    }
  }
  nodes.push_back(axis.ends.back());
  return nodes;
}

std::vector<int> in_older_block_order(const MeshInput& spec) {
  const std::size_t nx = spec.axes[0].cells.size();
  const std::size_t ny = spec.axes[1].cells.size();
  const std::size_t nz = spec.axes[2].cells.size();
  std::vector<int> blocks(spec.block_at.size());
  for (std::size_t box = 0; box < blocks.size(); ++box)
    blocks[box] = spec.block_at[(box % nx * ny + box / nx % ny) * nz + box / (nx * ny)];
  return blocks;
}

Mesh make_box_mesh(MPI_Comm comm, const MeshInput& spec, const Index3& split) {
  const Index3 cells = cell_counts(spec);
  const Lattice lattice(spec);
  const Piece piece = piece_of(rank_of(comm), cells, split);
  const Distribution rows = distribute(comm, static_cast<int>(product(piece.size)));

  Mesh mesh;
  mesh.lower = lattice.node({0, 0, 0});
  mesh.upper = lattice.node(cells);
  add_cells(lattice, piece, cells, mesh);
  if (spec.borehole) complete_radial(comm, lattice, piece, mesh);
  mesh.tree = CellTree(mesh.cell_nodes, mesh.nodes);
  const std::vector<Crossing> crossings =
      link_cells(piece, cells, spec.borehole && spec.borehole->is_closed, mesh);

  std::vector<GlobalIndex> ghosts;
  for (const Crossing& crossing : crossings) {
    const int owner = owner_of(crossing.other, cells, split);
    ghosts.push_back(rows.starts[owner] + piece_of(owner, cells, split).index_of(crossing.other));
  }
  mesh.halo = std::make_shared<const Halo>(rows, ghosts);

  mesh.centre = large_vector<Vec3>(mesh.halo->owned_and_ghosts());
  mesh.block = large_vector<int>(mesh.halo->owned_and_ghosts());
  const auto place = [&](int local, const Index3& cell) {
    mesh.centre[local] = lattice.centre(cell);
    mesh.block[local] = lattice.block(cell);
  };
  for_each_cell(piece, place);
  for (std::size_t c = 0; c < crossings.size(); ++c) {
    const int ghost = mesh.halo->to_local(ghosts[c]);
    mesh.connections.across[crossings[c].cell][crossings[c].face] = ghost;
    place(ghost, crossings[c].other);
  }
  return mesh;
}

}  // namespace flow3d
