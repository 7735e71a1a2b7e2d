// <Mesh> and <InternalMesh>

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <set>

#include "deck/readers.hpp"

namespace flow3d {

std::vector<int> in_older_block_order(const MeshInput& grid) {
  const std::size_t nx = grid.axes[0].cells.size();
  const std::size_t ny = grid.axes[1].cells.size();
  const std::size_t nz = grid.axes[2].cells.size();
  std::vector<int> blocks(grid.block_at.size());
  for (std::size_t box = 0; box < blocks.size(); ++box)
    blocks[box] = grid.block_at[(box % nx * ny + box / nx % ny) * nz + box / (nx * ny)];
  return blocks;
}

}  // namespace flow3d

namespace flow3d::deck {
namespace {

/// Keeps the count of all cells, and of all nodes, within 64 bits.
constexpr GlobalIndex max_cells_on_axis = 2'000'000;
constexpr GlobalIndex max_blocks = 100'000;

Axis read_axis(const Element& mesh, char letter) {
  const Attribute& ends = require(mesh, fmt::format("{}Coords", letter));
  const Attribute& cells = require(mesh, fmt::format("n{}", letter));
  Axis axis{value_of<std::vector<double>>(ends), value_of<std::vector<int>>(cells, positive), {}};
  if (axis.cells.empty() || axis.ends.size() != axis.cells.size() + 1) {
    throw bad_value(ends, fmt::format("there are {} coordinates for the {} intervals of {}; give "
                                      "one more than there are intervals",
                                      axis.ends.size(), axis.cells.size(), cells.name));
  }
  if (std::adjacent_find(axis.ends.begin(), axis.ends.end(), std::greater_equal<>()) !=
      axis.ends.end()) {
    throw bad_value(ends, "the coordinates must increase");
  }
  if (std::accumulate(axis.cells.begin(), axis.cells.end(), GlobalIndex{0}) > max_cells_on_axis) {
    throw bad_value(cells, fmt::format("an axis takes at most {} cells", max_cells_on_axis));
  }

  if (const Attribute* bias = find(mesh, fmt::format("{}Bias", letter))) {
    const Rule mild{[](double b) { return std::abs(b) < 1; },
                    "above -1 and below 1; for equal cells, give 0"};
    axis.bias = value_of<std::vector<double>>(*bias, mild);
    if (!axis.bias.empty() && axis.bias.size() != axis.cells.size()) {
      throw bad_value(*bias, fmt::format("give one value for each of the {} intervals of {}",
                                         axis.cells.size(), cells.name));
    }
  }
  axis.bias.resize(axis.cells.size());
  return axis;
}

void read_blocks(const Element& mesh, MeshInput& grid) {
  GlobalIndex count = 1;
  for (const Axis& axis : grid.axes) count *= static_cast<GlobalIndex>(axis.cells.size());
  if (count > max_blocks) {
    throw bad_input(mesh.where,
                    fmt::format("the mesh has {} blocks, and the limit is {}", count, max_blocks));
  }

  const Attribute& attribute = require(mesh, "cellBlockNames");
  auto names = value_of<std::vector<std::string>>(attribute);
  if (names.size() == 1) names.resize(count, std::string(names.front()));
  if (static_cast<GlobalIndex>(names.size()) != count) {
    throw bad_value(attribute, fmt::format("there are {} names for {} blocks; give one for each, "
                                           "or one for all",
                                           names.size(), count));
  }
  const std::set<std::string> distinct(names.begin(), names.end());
  grid.block_names.assign(distinct.begin(), distinct.end());
  for (const std::string& name : names) {
    check_name(attribute, name);
    const auto block = std::lower_bound(grid.block_names.begin(), grid.block_names.end(), name);
    grid.block_at.push_back(static_cast<int>(block - grid.block_names.begin()));
  }
}

void check_element_types(const Element& mesh) {
  const Attribute& attribute = require(mesh, "elementTypes");
  const auto types = value_of<std::vector<std::string>>(attribute);
  if (types.empty()) throw bad_value(attribute, "give { C3D8 }");
  for (const std::string& type : types) {
    if (look_up(attribute, type, "element type", {"C3D8", "C3D4", "C3D5", "C3D6"}) != 0) {
      throw unsupported(attribute, "other cells than C3D8 in an InternalMesh");
    }
  }
}

}  // namespace

const Element& mesh_element(const Element& root) {
  return exactly_one(members(root, "Mesh"), root, "Mesh", "InternalMesh> or <VTKMesh");
}

void read_mesh(const Element& root, Case& input) {
  const Element& mesh = mesh_element(root);
  MeshInput& grid = input.grid;
  grid.where = mesh.where;
  grid.name = names_of({&mesh}).front();
  if (mesh.tag == "VTKMesh") return read_vtk_mesh(mesh, grid);
  check_element_types(mesh);
  for (int axis = 0; axis < 3; ++axis) grid.axes[axis] = read_axis(mesh, "xyz"[axis]);
  read_blocks(mesh, grid);
}

}  // namespace flow3d::deck
