#include "grid/polyhedron.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace flow3d {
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
  const Cell cell{nodes.data(), static_cast<int>(nodes.size())};
  if (contains(nodes, no_node) || !has_faces(cell, faces)) return {};
  if (volume_of(cell, x) < 0) {
    std::reverse(nodes.begin(), nodes.begin() + n);
    std::reverse(nodes.begin() + n, nodes.end());
  }
  return nodes;
}

}  // namespace flow3d
