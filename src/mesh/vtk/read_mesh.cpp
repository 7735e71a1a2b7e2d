// From a VTK data set to blocks of cells, node sets and arrays, as GEOS takes them.

#include <fmt/format.h>

#include <map>
#include <numeric>

#include "core/error.hpp"
#include "core/text.hpp"
#include "mesh/node_lists.hpp"
#include "mesh/vtk/data.hpp"
#include "mesh/vtk/types.hpp"
#include "mesh/whole_mesh.hpp"

namespace flow3d {
namespace {

using vtk::On;

struct NodeSet {
  std::vector<int> nodes;
  std::vector<int> polygon_sizes;
};
using NodeSets = std::map<std::string, NodeSet>;

/// The attribute of all cells if the file has no attribute array. It is left out of block names.
constexpr GlobalIndex no_attribute = -1;

/// For each index, the least one that has the same key.
template <class KeyOf>
std::vector<int> first_with_same_key(std::size_t count, const KeyOf& key_of) {
  std::vector<int> first(count);
  std::iota(first.begin(), first.end(), 0);
  std::vector<int> order = first;
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return key_of(a) < key_of(b); });
  for (std::size_t k = 1; k < count; ++k) {
    if (key_of(order[k]) == key_of(order[k - 1])) first[order[k]] = first[order[k - 1]];
  }
  return first;
}

/// The node of each point. Points are one node if they have one global id; in a file of pieces that
/// has no ids, if they coincide.
std::vector<int> merge_points(const WholeMesh& mesh, const std::vector<GlobalIndex>& ids,
                              bool in_pieces) {
  const std::vector<Vec3>& x = mesh.nodes;
  const auto place_of = [&](int n) { return std::tie(x[n][0], x[n][1], x[n][2]); };
  if (ids.empty() && in_pieces) return first_with_same_key(x.size(), place_of);
  std::vector<int> node =
      first_with_same_key(x.size(), [&](int n) { return ids.empty() ? n : ids[n]; });
  for (std::size_t n = 0; n < x.size(); ++n) {
    // Two pieces may round a point differently.
    if (!(length(x[n] - x[node[n]]) > 1e-6 * length(x[n]))) continue;
    throw bad_input(
        fmt::format("{}: points {} and {} lie apart, but both have the global id {}; "
                    "correct that, or ignore the ids with useGlobalIds=\"-1\"",
                    mesh.name, node[n], n, ids[n]));
  }
  return node;
}

/// Cells of the file, one after the other.
struct Solids {
  std::vector<vtkIdType> in_file;
  std::vector<CellType> types;
  std::vector<int> nodes;

  void add(vtkIdType cell, const std::vector<int>& its_nodes) {
    in_file.push_back(cell);
    types.push_back(vtk::solid_with(static_cast<int>(its_nodes.size())));
    nodes.insert(nodes.end(), its_nodes.begin(), its_nodes.end());
  }

  template <class Visit>
  void for_each(const Visit& visit) const {
    const int* next = nodes.data();
    for (const CellType type : types) {
      const Cell cell{next, type};
      visit(cell);
      next = cell.end();
    }
  }
};

bool has_volume(const Cell& cell, const std::vector<Vec3>& x) {
  double reach = 0;
  for (const int node : cell) reach = std::max(reach, length(x[node] - x[cell.nodes[0]]));
  return std::abs(volume_of(cell, x.data())) > 1e-6 * reach * reach * reach;
}

/// Refuses solids that have a 1-D or 2-D type, since they would leave holes. `suspects` are cells
/// of such types that enclose a volume. Two kinds are harmless: a warped face, which shares all its
/// nodes with one solid, and a well's line, which shares fewer than three with any.
void check_types(const vtk::Data& data, const Solids& suspects, const Solids& solids) {
  if (suspects.types.empty()) return;
  NodeLists lists;
  suspects.for_each([&](const Cell& cell) { lists.add({cell.begin(), cell.end()}); });
  std::vector<int> most_shared(lists.size());
  solids.for_each([&](const Cell& cell) {
    for (const auto& [k, count] : lists.overlaps(cell))
      most_shared[k] = std::max(most_shared[k], count);
  });
  for (int k = 0; k < lists.size(); ++k) {
    if (3 <= most_shared[k] && most_shared[k] < vtk::shape_of(suspects.types[k]).nodes)
      throw data.mistyped(suspects.in_file[k]);
  }
}

Solids sort_cells(const vtk::Data& data, const std::vector<Vec3>& x,
                  const std::vector<int>& node_of, const std::vector<GlobalIndex>& attribute,
                  NodeSets& sets) {
  Solids solids;
  Solids suspects;
  for (vtkIdType c = 0; c < data.count(On::cells); ++c) {
    if (data.is_absent(c)) continue;
    const int dimension = data.dimension(c);
    const bool could_be_solid = dimension < 3 && data.could_be_solid(c);
    if (dimension < 2 && !could_be_solid) continue;
    std::vector<int> nodes = data.points_of(c, x);
    for (int& node : nodes) node = node_of[node];
    const int size = static_cast<int>(nodes.size());
    if (dimension == 3) solids.add(c, nodes);
    if (could_be_solid && has_volume({nodes.data(), vtk::solid_with(size)}, x))
      suspects.add(c, nodes);
    if (dimension != 2) continue;
    NodeSet& surface = sets[std::to_string(attribute[c])];
    surface.nodes.insert(surface.nodes.end(), nodes.begin(), nodes.end());
    surface.polygon_sizes.push_back(size);
  }
  check_types(data, suspects, solids);
  return solids;
}

CellRows rows_of(const Solids& solids, const std::string& name) {
  if (solids.types.empty()) {
    throw bad_input(name +
                    " has no 3-D cell; give the mesh of the volume. Gmsh saves that only if it is "
                    "in a physical group, or if there is none");
  }
  const int width =
      vtk::shape_of(*std::max_element(solids.types.begin(), solids.types.end())).nodes;
  check_mesh_size(name, static_cast<GlobalIndex>(solids.types.size()), width);
  CellRows rows{width, std::vector<int>(solids.types.size() * width, no_node)};
  std::size_t i = 0;
  solids.for_each([&](const Cell& cell) { std::copy(cell.begin(), cell.end(), rows[i++]); });
  return rows;
}

/// Gmsh saves its physical groups in the first of these arrays, and meshio in the second.
constexpr std::array<std::string_view, 2> group_arrays{"CellEntityIds", "gmsh:physical"};

/// Gmsh negates a group's number for a member with reversed orientation, so signs are dropped. But
/// if it saved all cells, which shows in a 0-D cell marked -1, then -1 means no group and is kept.
void drop_signs(const vtk::Data& data, std::vector<GlobalIndex>& group) {
  bool has_ungrouped = false;
  for (vtkIdType c = 0; c < data.count(On::cells) && !has_ungrouped; ++c)
    has_ungrouped = group[c] == no_attribute && data.dimension(c) == 0;
  for (GlobalIndex& number : group) {
    if (number != no_attribute || !has_ungrouped) number = std::abs(number);
  }
}

std::vector<GlobalIndex> attributes_of(const vtk::Data& data, const VtkSource& source) {
  std::string name = source.region_attribute;
  for (const std::string_view array : group_arrays) {
    if (source.takes_groups && !source.needs_attribute && !data.has_array(On::cells, name))
      name = array;
  }
  std::vector<GlobalIndex> attribute(data.count(On::cells), no_attribute);
  if (!source.needs_attribute && !data.has_array(On::cells, name)) return attribute;
  attribute = data.integers(On::cells, data.array(On::cells, name));
  if (contains(group_arrays, name)) drop_signs(data, attribute);
  return attribute;
}

void name_blocks(const Solids& solids, const std::vector<GlobalIndex>& attribute, WholeMesh& mesh) {
  const auto key_of = [&](std::size_t i) {
    return std::pair(attribute[solids.in_file[i]], solids.types[i]);
  };
  std::map<std::pair<GlobalIndex, CellType>, int> blocks;
  for (std::size_t i = 0; i < solids.types.size(); ++i) blocks[key_of(i)];
  for (auto& [key, block] : blocks) {
    block = static_cast<int>(mesh.outline.blocks.size());
    const std::string prefix = key.first == no_attribute ? "" : fmt::format("{}_", key.first);
    mesh.outline.blocks.push_back(prefix + vtk::shape_of(key.second).name);
  }
  for (std::size_t i = 0; i < solids.types.size(); ++i) mesh.block.push_back(blocks[key_of(i)]);
}

/// Without global ids, a cell's id is its place in the file.
void number_cells(const Solids& solids, const std::vector<GlobalIndex>& ids, WholeMesh& mesh) {
  for (const vtkIdType c : solids.in_file) mesh.id.push_back(ids.empty() ? c : ids[c]);
  if (ids.empty()) return;
  const std::vector<int> first =
      first_with_same_key(mesh.id.size(), [&](int i) { return mesh.id[i]; });
  for (int i = 0; i < mesh.cells(); ++i) {
    if (first[i] == i && mesh.id[i] >= 0) continue;
    throw bad_input(
        fmt::format("{}: cell {} has the global id {}, which is negative or another "
                    "cell's; correct that, or ignore the ids with useGlobalIds=\"-1\"",
                    mesh.name, solids.in_file[i], mesh.id[i]));
  }
}

void add_array(vtkDataArray& array, const Solids& solids, WholeMesh& mesh) {
  const int components = mesh.outline.components.emplace_back(array.GetNumberOfComponents());
  std::vector<double>& values = mesh.arrays.emplace_back(solids.in_file.size() * components);
  for (std::size_t i = 0; i < solids.in_file.size(); ++i)
    array.GetTuple(solids.in_file[i], &values[i * components]);
}

}  // namespace

WholeMesh read_vtk_cells(const VtkSource& source) {
  WholeMesh mesh;
  mesh.name = source.path;
  const vtk::File file = vtk::read(source.path, source.main_block);
  const vtk::Data data(*file.data, mesh.name);
  mesh.nodes = data.points(source);
  const std::vector<int> node_of =
      merge_points(mesh, data.global_ids(On::points, source), file.in_pieces);

  const std::vector<GlobalIndex> attribute = attributes_of(data, source);
  NodeSets sets;
  const Solids solids = sort_cells(data, mesh.nodes, node_of, attribute, sets);
  sets.erase(std::to_string(no_attribute));
  mesh.types = solids.types;
  mesh.cell_nodes = rows_of(solids, mesh.name);
  name_blocks(solids, attribute, mesh);
  number_cells(solids, data.global_ids(On::cells, source), mesh);
  std::vector<bool> is_polyhedron;
  for (const vtkIdType c : solids.in_file)
    is_polyhedron.push_back(file.data->GetCellType(c) == vtk::polyhedron);
  turn_upright(mesh, is_polyhedron);
  for (const std::string& name : source.arrays)
    add_array(data.array(On::cells, name), solids, mesh);

  for (const std::string& name : source.node_sets) {
    const std::vector<GlobalIndex> flags = data.integers(On::points, data.array(On::points, name));
    std::vector<int>& members = sets[name].nodes;
    sets[name].polygon_sizes.clear();
    for (std::size_t n = 0; n < flags.size(); ++n) {
      if (flags[n] == 1) members.push_back(node_of[n]);
    }
  }
  for (auto& [name, set] : sets) {
    mesh.polygon_sizes[static_cast<int>(mesh.node_sets.size())] = std::move(set.polygon_sizes);
    mesh.outline.node_sets.push_back(name);
    mesh.node_sets.push_back(std::move(set.nodes));
  }
  return mesh;
}

}  // namespace flow3d
