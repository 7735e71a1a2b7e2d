#include "mesh/sets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/host_loops.hpp"
#include "core/log.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

/// Tests whether nodes, faces and cells belong to a set.
class Membership {
 public:
  Membership(const Mesh& mesh, const Shape& shape) : mesh_(mesh), shape_(shape) {
    if (Box* box = std::get_if<Box>(&shape_)) {
      // A node that is meant to lie on its bounds may be a rounding error outside.
      for (int axis = 0; axis < 3; ++axis) {
        const double margin = 1e-13 * (std::abs(mesh.lower[axis]) + std::abs(mesh.upper[axis]));
        box->min[axis] -= margin;
        box->max[axis] += margin;
      }
    } else if (const NodeSet* set = std::get_if<NodeSet>(&shape)) {
      Box bounds = empty_box;
      listed_.resize(mesh.nodes.size());
      for (const int node : mesh.node_sets[set->index]) {
        listed_[node] = true;
        extend(bounds, mesh.nodes[node]);
      }
      shape_ = bounds;
      if (mesh.surfaces.count(set->index) > 0) surface_ = &mesh.surfaces.at(set->index);
    }
  }

  bool is_surface() const { return surface_ != nullptr; }

  bool has_node(int node) const {
    return listed_.empty() ? is_inside(shape_, mesh_.nodes[node]) : listed_[node];
  }

  bool has_cell(const Cell& cell) const {
    return std::holds_alternative<Everywhere>(shape_) || (!is_surface() && has_all(cell));
  }

  /// A face need share only three nodes with a polygon, so triangles and quadrilaterals can match.
  bool has_face(const Polygon& face) const {
    if (!face.is_face() || !has_all(face)) return false;
    if (!is_surface()) return true;
    const std::map<int, int> shared = surface_->overlaps(face);
    return std::any_of(shared.begin(), shared.end(),
                       [](const auto& each) { return each.second >= 3; });
  }

  /// The items that pass the test, ascending. Cell i has the per_cell items from i * per_cell on.
  /// Only the cells near the set are tested.
  template <class Test>
  std::vector<int> items_where(int per_cell, const Test& test) const {
    const std::vector<int> runs = mesh_.tree.runs_near(shape_);
    const int per_run = per_cell * CellTree::cells_per_run;
    const auto item = [&](std::size_t k) {
      return runs[k / per_run] * per_cell + static_cast<int>(k % per_run);
    };
    std::vector<char> chosen = large_vector<char>(runs.size() * per_run);
    for_each_on_host(chosen.size(), [&](std::size_t k) {
      chosen[k] = item(k) < mesh_.owned() * per_cell && test(item(k)) ? 1 : 0;
    });
    std::vector<int> items = large_vector<int>(std::count(chosen.begin(), chosen.end(), 1));
    auto next = items.begin();
    for (std::size_t run = 0; run < runs.size(); ++run) {
      for (int k = 0; k < per_run; ++k) {
        if (chosen[run * per_run + k] != 0) *next++ = runs[run] * per_cell + k;
      }
    }
    return items;
  }

 private:
  template <class Nodes>
  bool has_all(const Nodes& nodes) const {
    return std::all_of(nodes.begin(), nodes.end(), [&](int node) { return has_node(node); });
  }

  const Mesh& mesh_;
  Shape shape_;  ///< For a list of nodes, the box around them.
  std::vector<bool> listed_;
  const NodeLists* surface_ = nullptr;
};

std::string why_empty(const Mesh& mesh, const NamedShape& set, std::string_view kind) {
  const Membership membership(mesh, set.shape);
  if (membership.is_surface() && kind == "cell") {
    return fmt::format(
        "no cell in the set '{}', which is a surface, and needs objectPath=\"faceManager\"",
        set.name);
  }
  const auto touches = [&](int i) {
    const Cell cell = mesh.cell(i);
    return std::any_of(cell.begin(), cell.end(),
                       [&](int node) { return membership.has_node(node); });
  };
  const bool any_node =
      global_max(mesh.comm(), membership.items_where(1, touches).empty() ? 0 : 1) == 1;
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
  empty_sets = std::max(empty_sets, entry.empty_sets);
  if (empty_sets == EmptySets::ignore) return selection;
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
  const Membership set(mesh, shape);
  return set.items_where(
      1, [&](int i) { return blocks[mesh.block[i]] && set.has_cell(mesh.cell(i)); });
}

std::vector<int> sides_inside(const Mesh& mesh, const Shape& shape,
                              const std::vector<bool>& blocks) {
  const Membership set(mesh, shape);
  return set.items_where(mesh.most_faces(), [&](int side) {
    return blocks[mesh.block[mesh.cell_of(side)]] && set.has_face(mesh.polygon(side));
  });
}

std::vector<int> Selection::merged() const {
  std::vector<int> all;
  for (const std::vector<int>& set : sets) all.insert(all.end(), set.begin(), set.end());
  std::sort(all.begin(), all.end());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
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
