#include "mesh/sets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/host_loops.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

std::vector<char> nodes_inside(const Mesh& mesh, const Shape& shape) {
  std::vector<char> inside = large_vector<char>(mesh.nodes.size());
  if (const NodeSet* set = std::get_if<NodeSet>(&shape)) {
    for (const int node : mesh.node_sets[set->index]) inside[node] = 1;
    return inside;
  }
  for_each_on_host(inside.size(),
                   [&](std::size_t n) { inside[n] = is_inside(shape, mesh.nodes[n]) ? 1 : 0; });
  return inside;
}

template <class Nodes>
bool all_inside(const Nodes& nodes, const std::vector<char>& inside) {
  return std::all_of(nodes.begin(), nodes.end(), [&](int n) { return inside[n]; });
}

/// Those of 0 up to count that pass.
template <class Test>
std::vector<int> indices_where(int count, const Test& test) {
  std::vector<char> chosen = large_vector<char>(count);
  for_each_on_host(count, [&](std::size_t i) { chosen[i] = test(static_cast<int>(i)) ? 1 : 0; });
  std::vector<int> indices = large_vector<int>(std::count(chosen.begin(), chosen.end(), 1));
  for (int i = 0, k = 0; i < count; ++i) {
    if (chosen[i] != 0) indices[k++] = i;
  }
  return indices;
}

std::string why_empty(const Mesh& mesh, const NamedShape& set, std::string_view kind) {
  const bool any_node =
      global_max(mesh.comm(), contains(nodes_inside(mesh, set.shape), 1) ? 1 : 0) == 1;
  std::string reason = fmt::format("no {} in the set '{}', which ", kind, set.name);
  reason += any_node
                ? fmt::format("holds nodes, but not all those of any {} that it can act on", kind)
                : "holds no node of the mesh";
  reason += "; the mesh spans " + extent(mesh.lower, mesh.upper);
  const Box* box = std::get_if<Box>(&set.shape);
  if (box != nullptr && std::isfinite(length(box->max - box->min))) {
    reason += ", and the box " + extent(box->min, box->max);
  }
  return reason;
}

Selection select(const Mesh& mesh, const Specification& entry, EmptySets empty_sets,
                 std::string_view kind, decltype(cells_inside) members_of) {
  Selection selection;
  std::vector<std::string> complaints;
  for (const NamedShape& set : entry.sets) {
    selection.sets.push_back(members_of(mesh, set.shape, entry.blocks));
    const auto count =
        global_sum(mesh.comm(), static_cast<GlobalIndex>(selection.sets.back().size()));
    selection.total += count;
    if (count == 0)
      complaints.push_back(fmt::format("'{}' selects {}", entry.name, why_empty(mesh, set, kind)));
  }
  for (const std::string& complaint : complaints) {
    if (selection.total == 0 && empty_sets == EmptySets::refuse) {
      throw bad_input(entry.where, complaint + ". Enlarge the set, or pass --allow-empty-sets");
    }
    warn("{}: {}", to_string(entry.where), complaint);
  }
  return selection;
}

}  // namespace

std::vector<int> cells_inside(const Mesh& mesh, const Shape& shape,
                              const std::vector<bool>& blocks) {
  const std::vector<char> inside = nodes_inside(mesh, shape);
  return indices_where(mesh.owned(), [&](int i) {
    return blocks[mesh.block[i]] && all_inside(mesh.cell(i), inside);
  });
}

std::vector<int> sides_inside(const Mesh& mesh, const Shape& shape,
                              const std::vector<bool>& blocks) {
  const std::vector<char> inside = nodes_inside(mesh, shape);
  return indices_where(mesh.sides(), [&](int side) {
    const Polygon polygon = mesh.polygon(side);
    return blocks[mesh.block[mesh.cell_of(side)]] && polygon.is_face() &&
           all_inside(polygon, inside);
  });
}

Selection select_cells(const Mesh& mesh, const Specification& entry, EmptySets empty_sets) {
  return select(mesh, entry, empty_sets, "cell", cells_inside);
}

Selection select_sides(const Mesh& mesh, const Specification& entry, EmptySets empty_sets) {
  return select(mesh, entry, empty_sets, "face", sides_inside);
}

std::string extent(const Vec3& lower, const Vec3& upper) {
  return fmt::format("({}) to ({})", fmt::join(lower.values, ", "), fmt::join(upper.values, ", "));
}

}  // namespace flow3d
