#include "mesh/box.hpp"

#include <mutex>
#include <numeric>

#include "runtime/collective.hpp"

namespace flow3d {
namespace {

struct Line {
  std::vector<double> nodes;
  std::vector<int> interval;  ///< The interval of the axis that each cell lies in.
};

/// Cell m of N has the width (L/N) (1 + b (N - 1 - 2m) / (N - 1)), which sums to the nodes below.
Line subdivide(const Axis& axis) {
  Line line;
  for (std::size_t b = 0; b < axis.cells.size(); ++b) {
    const int n = axis.cells[b];
    const double length = axis.ends[b + 1] - axis.ends[b];
    for (int m = 0; m < n; ++m) {
      const double shift = n > 1 ? axis.bias[b] * m * (n - m) / (n - 1) : 0;
      line.nodes.push_back(axis.ends[b] + length * (m + shift) / n);
      line.interval.push_back(static_cast<int>(b));
    }
  }
  line.nodes.push_back(axis.ends.back());
  return line;
}

/// The geometry of any cell of the grid, from its three axes.
struct Lattice {
  const MeshInput& spec;
  std::array<Line, 3> lines;

  Vec3 node(const Index3& at) const {
    return {lines[0].nodes[at[0]], lines[1].nodes[at[1]], lines[2].nodes[at[2]]};
  }

  Vec3 far_node(const Index3& cell) const { return node({cell[0] + 1, cell[1] + 1, cell[2] + 1}); }

  Vec3 centre(const Index3& cell) const { return 0.5 * (node(cell) + far_node(cell)); }

  double volume(const Index3& cell) const {
    const Vec3 width = far_node(cell) - node(cell);
    return width[0] * width[1] * width[2];
  }

  int block(const Index3& cell) const {
    std::size_t box = 0;
    for (int axis = 2; axis >= 0; --axis) {
      box = box * spec.axes[axis].cells.size() + lines[axis].interval[cell[axis]];
    }
    return spec.block_at[box];
  }
};

void add_cells(const Lattice& lattice, const Piece& piece, const Index3& cells, Mesh& mesh) {
  const std::size_t count = product(piece.size);
  mesh.cell_nodes = {8, large_vector<int>(8 * count)};
  mesh.types.assign(count, CellType::hexahedron);
  if (count == 0) return;
  const Piece whole{{}, cells};
  const Piece corners{piece.first, {piece.size[0] + 1, piece.size[1] + 1, piece.size[2] + 1}};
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

/// A face whose other cell belongs to another rank.
struct Crossing {
  int cell;
  int face;
  Index3 other;
};

/// The axis and the sign of the outward normal, for each face of a hexahedron.
constexpr std::array<std::pair<int, int>, 6> directions{
    {{1, -1}, {0, 1}, {1, 1}, {0, -1}, {2, -1}, {2, 1}}};

/// Links the cells within the piece.
std::vector<Crossing> link_cells(const Piece& piece, const Index3& cells, Mesh& mesh) {
  std::vector<Crossing> crossings;
  std::mutex guard;
  mesh.connections.across = {6, large_vector<int>(6 * product(piece.size))};
  for_each_cell(piece, [&](int i, const Index3& cell) {
    for (int face = 0; face < 6; ++face) {
      const auto [axis, step] = directions[face];
      Index3 other = cell;
      const int along = other[axis] += step;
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
  const Lattice lattice{
      spec, {subdivide(spec.axes[0]), subdivide(spec.axes[1]), subdivide(spec.axes[2])}};
  const Piece piece = piece_of(rank_of(comm), cells, split);
  const Distribution rows = distribute(comm, static_cast<int>(product(piece.size)));

  Mesh mesh;
  mesh.lower = lattice.node({0, 0, 0});
  mesh.upper = lattice.node(cells);
  add_cells(lattice, piece, cells, mesh);
  mesh.tree = CellTree(mesh.cell_nodes, mesh.nodes);
  const std::vector<Crossing> crossings = link_cells(piece, cells, mesh);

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
