#include "mesh/sets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/host_loops.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

std::vector<char> nodes_inside(const Mesh& mesh, const Shape& shape) {
  std::vector<char> inside = large_vector<char>(mesh.nodes.size());
  for_each_on_host(inside.size(),
                   [&](std::size_t n) { inside[n] = is_inside(shape, mesh.nodes[n]) ? 1 : 0; });
  return inside;
}

std::vector<int> cells_inside(const Mesh& mesh, const std::vector<char>& inside,
                              const std::vector<bool>& blocks) {
  std::vector<char> chosen = large_vector<char>(mesh.owned());
  for_each_on_host(chosen.size(), [&](std::size_t i) {
    const auto& nodes = mesh.cell_nodes[i].values;
    const bool all =
        std::all_of(std::begin(nodes), std::end(nodes), [&](int n) { return inside[n]; });
    chosen[i] = all && blocks[mesh.block[i]] ? 1 : 0;
  });
  std::vector<int> cells = large_vector<int>(std::count(chosen.begin(), chosen.end(), 1));
  for (int i = 0, k = 0; i < mesh.owned(); ++i) {
    if (chosen[i] != 0) cells[k++] = i;
  }
  return cells;
}

std::string extent(const Vec3& lower, const Vec3& upper) {
  return fmt::format("({}) to ({})", fmt::join(lower.values, ", "), fmt::join(upper.values, ", "));
}

std::string why_empty(const Mesh& mesh, const NamedShape& set, const std::vector<char>& inside) {
  const bool any_node = global_max(mesh.comm(), contains(inside, 1) ? 1 : 0) == 1;
  std::string reason = any_node ? "holds nodes, but not all 8 of any cell under the objectPath"
                                : "holds no node of the mesh";
  reason += "; the mesh spans " + extent(mesh.lower, mesh.upper);
  if (const Box* box = std::get_if<Box>(&set.shape)) {
    reason += ", and the box " + extent(box->min, box->max);
  }
  return reason;
}

}  // namespace

Selection select_cells(const Mesh& mesh, const Specification& entry, EmptySets empty_sets) {
  Selection selection;
  for (const NamedShape& set : entry.sets) {
    const std::vector<char> inside = nodes_inside(mesh, set.shape);
    const std::vector<int>& cells =
        selection.sets.emplace_back(cells_inside(mesh, inside, entry.blocks));
    const auto count = global_sum(mesh.comm(), static_cast<GlobalIndex>(cells.size()));
    selection.total += count;
    if (count > 0) continue;
    const std::string message = fmt::format("'{}' selects no cell in the set '{}', which {}",
                                            entry.name, set.name, why_empty(mesh, set, inside));
    if (empty_sets == EmptySets::refuse) {
      throw bad_input(entry.where, message + ". Enlarge the set, or pass --allow-empty-sets");
    }
    warn("{}: {}", to_string(entry.where), message);
  }
  return selection;
}

}  // namespace flow3d
