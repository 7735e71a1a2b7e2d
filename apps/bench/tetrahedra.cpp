#include <algorithm>

#include "bench/problems.hpp"

namespace flow3d::bench {
namespace {

/// Of a cell's size, along each axis. So little inverts no tetrahedron.
constexpr double jitter = 0.15;

/// Kuhn's cut: each tetrahedron follows the edges from one corner to the opposite one, taking the
/// axes in its own order. The first three orders are even.
constexpr std::array<Index3, 6> paths{
    {{0, 1, 2}, {1, 2, 0}, {2, 0, 1}, {0, 2, 1}, {1, 0, 2}, {2, 1, 0}}};

}  // namespace

WholeMesh cut_into_tetrahedra(const Rock& rock, const std::string& name) {
  const GlobalIndex count = 6 * product(rock.cells);
  check_mesh_size(name, count, 4);
  WholeMesh mesh;
  mesh.name = name;

  const Piece corners{{}, {rock.cells[0] + 1, rock.cells[1] + 1, rock.cells[2] + 1}};
  mesh.nodes.resize(product(corners.size));
  for_each_cell(corners, [&](int n, const Index3& at) {
    for (int axis = 0; axis < 3; ++axis) {
      const bool inner = 0 < at[axis] && at[axis] < rock.cells[axis];
      const double shift = inner ? jitter * random_at(4 + axis, at[0], at[1], at[2]) : 0;
      mesh.nodes[n][axis] = (at[axis] + shift) * rock.cell_size[axis];
    }
  });

  // Fisher and Yates's shuffle.
  mesh.id.resize(count);
  for (GlobalIndex i = 0; i < count; ++i) {
    const double share = (1 + random_at(7, i, 0, 0)) / 2;
    mesh.id[i] = i;
    std::swap(mesh.id[i],
              mesh.id[std::min(i, static_cast<GlobalIndex>(share * static_cast<double>(i + 1)))]);
  }

  mesh.block.resize(count);
  mesh.types.assign(count, CellType::tetrahedron);
  mesh.cell_nodes = {4, large_vector<int>(4 * count)};
  for_each_on_host(count, [&](std::size_t i) {
    Index3 at = Piece{{}, rock.cells}.cell_at(mesh.id[i] / 6);
    const GlobalIndex path = mesh.id[i] % 6;
    int* nodes = mesh.cell_nodes[i];
    for (int k = 0; k < 4; ++k) {
      if (k > 0) ++at[paths[path][k - 1]];
      nodes[k] = static_cast<int>(corners.index_of(at));
    }
    if (path >= 3) std::swap(nodes[0], nodes[1]);
  });
  return mesh;
}

}  // namespace flow3d::bench
