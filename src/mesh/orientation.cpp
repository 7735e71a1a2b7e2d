// Reorders the nodes of cells that a file lists in another order than Cell expects.

#include <algorithm>

#include "core/host_loops.hpp"
#include "core/text.hpp"
#include "mesh/whole_mesh.hpp"

namespace flow3d {
namespace {

/// Flips the sign of a cell's volume: swaps a prism's two ends, or reverses a cone's base.
void turn_over(int* nodes, const Cell& cell) {
  if (cell.is_cone()) {
    std::reverse(nodes, nodes + cell.corners());
  } else {
    std::rotate(nodes, nodes + cell.corners(), nodes + cell.size());
  }
}

/// Whether a prism's two ends go round in opposite directions, so that its sides cross.
bool is_twisted(const Cell& prism, const Vec3* x) {
  const auto area_of = [&](int face) { return face_of(face_nodes(prism, face), x).area; };
  return dot(area_of(prism.corners()), area_of(prism.corners() + 1)) > 0;
}

}  // namespace

void turn_upright(WholeMesh& mesh, const std::vector<bool>& is_upright) {
  const Vec3* x = mesh.nodes.data();
  std::vector<char> is_negative(mesh.cells());
  for_each_on_host(is_negative.size(),
                   [&](std::size_t i) { is_negative[i] = volume_of(mesh.cell(i), x) < 0 ? 1 : 0; });

  int majority = 0;
  for (int i = 0; i < mesh.cells(); ++i) {
    if (!is_upright[i] && mesh.types[i] != CellType::wedge)
      majority += is_negative[i] != 0 ? 1 : -1;
  }
  // A wedge that was folded over its neighbour now overlaps it, which `connect` refuses.
  for (int i = 0; i < mesh.cells(); ++i) {
    const Cell cell = mesh.cell(i);
    const bool turns = cell.type == CellType::wedge ? is_negative[i] != 0 && !is_twisted(cell, x)
                                                    : majority > 0 && !is_upright[i];
    if (turns) turn_over(mesh.cell_nodes[i], cell);
  }
}

namespace {

/// The node at the far end of the edge that leaves the base at this corner.
int node_above(int corner, const Polygon& base, const std::vector<Polygon>& faces) {
  for (const Polygon& face : faces) {
    const auto at = static_cast<int>(std::find(face.begin(), face.end(), corner) - face.begin());
    if (at == face.size) continue;
    for (const int step : {1, face.size - 1}) {
      const int next = face.nodes[(at + step) % face.size];
      if (!contains(base, next)) return next;
    }
  }
  return no_node;
}

bool has_faces(const Cell& cell, const std::vector<Polygon>& faces) {
  for (int f = 0; f < cell.faces(); ++f) {
    const Polygon own = face_nodes(cell, f);
    const auto is_own = [&](const Polygon& face) {
      return std::is_permutation(own.begin(), own.end(), face.begin(), face.end());
    };
    if (std::none_of(faces.begin(), faces.end(), is_own)) return false;
  }
  return true;
}

}  // namespace

std::vector<int> as_prism_or_cone(const std::vector<Polygon>& faces, const Vec3* x) {
  const int count = static_cast<int>(faces.size());
  const bool is_cone =
      std::count_if(faces.begin(), faces.end(), [](const Polygon& f) { return f.size == 3; }) == 4;
  const int n = count - (is_cone ? 1 : 2);
  const auto base =
      std::find_if(faces.begin(), faces.end(), [n](const Polygon& f) { return f.size == n; });
  if (base == faces.end() || n < 3 || (is_cone && n > 4)) return {};

  std::vector<int> nodes(base->begin(), base->end());
  for (int k = 0; k < (is_cone ? 1 : n); ++k) nodes.push_back(node_above(nodes[k], *base, faces));
  const Cell cell{nodes.data(), is_cone ? cone_on(n) : prism_on(n)};
  if (contains(nodes, no_node) || !has_faces(cell, faces)) return {};
  if (volume_of(cell, x) < 0) {
    std::reverse(nodes.begin(), nodes.begin() + n);
    std::reverse(nodes.begin() + n, nodes.end());
  }
  return nodes;
}

}  // namespace flow3d
