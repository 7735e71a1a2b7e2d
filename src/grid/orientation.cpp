#include "grid/orientation.hpp"

#include <algorithm>

#include "core/host_loops.hpp"

namespace flow3d {
namespace {

constexpr int wedge_nodes = 6;

/// A prism changes ends, and a cone's base its direction.
void turn_over(int* nodes, const Cell& cell) {
  if (cell.is_cone()) {
    std::reverse(nodes, nodes + cell.corners());
  } else {
    std::rotate(nodes, nodes + cell.corners(), nodes + cell.size);
  }
}

/// Its two ends go round in opposite directions, so that its sides cross.
bool is_twisted(const Cell& prism, const Vec3* x) {
  const auto area_of = [&](int face) { return face_of(face_nodes(prism, face), x).area; };
  return dot(area_of(prism.corners()), area_of(prism.corners() + 1)) > 0;
}

}  // namespace

void turn_upright(UnstructuredGrid& grid, const std::vector<bool>& is_upright) {
  const Vec3* x = grid.nodes.data();
  std::vector<char> is_negative(grid.cells());
  for_each_on_host(is_negative.size(),
                   [&](std::size_t i) { is_negative[i] = volume_of(grid.cell(i), x) < 0 ? 1 : 0; });

  int majority = 0;
  for (int i = 0; i < grid.cells(); ++i) {
    if (!is_upright[i] && grid.cell(i).size != wedge_nodes)
      majority += is_negative[i] != 0 ? 1 : -1;
  }
  // A wedge that was folded over its neighbour now overlaps it, which neighbours_of refuses.
  for (int i = 0; i < grid.cells(); ++i) {
    const Cell cell = grid.cell(i);
    const bool turns = cell.size == wedge_nodes ? is_negative[i] != 0 && !is_twisted(cell, x)
                                                : majority > 0 && !is_upright[i];
    if (turns) turn_over(grid.cell_nodes[i], cell);
  }
}

}  // namespace flow3d
