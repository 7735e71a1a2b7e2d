// Which cells of a corner-point grid are active, and their nodes and properties.

#include "mesh/corner_point/cells.hpp"

#include <fmt/format.h>

#include <numeric>

#include "core/log.hpp"

namespace flow3d::corner_point {
namespace {

constexpr double millidarcy = 9.86923266716013e-16;  // m^2

std::string in_words(const Grid& grid, int index) {
  const Index3 cell = Piece{{}, grid.size}.cell_at(index);
  return fmt::format("({}, {}, {})", cell[0] + 1, cell[1] + 1, cell[2] + 1);
}

/// A property that the mesh uses, checked as it is read.
class Values {
 public:
  Values(const Grid& grid, const char* name, double most = HUGE_VAL)
      : grid_(grid), name_(name), values_(grid.find(name)), most_(most) {}

  bool exists() const { return values_ != nullptr; }

  /// 1, if the grid has none.
  double operator[](int cell) const {
    const double value = exists() ? values_[cell] : 1;
    if (0 <= value && value <= most_ && std::isfinite(value)) return value;
    const std::string range = std::isinf(most_) ? "0 or more" : fmt::format("0 to {}", most_);
    throw bad_input(
        grid_.properties.at(name_).where,
        fmt::format("{} leaves the active cell {} {}; give it {}", name_, in_words(grid_, cell),
                    std::isnan(value) ? "without a value" : fmt::format("at {}", value), range));
  }

 private:
  const Grid& grid_;
  const char* name_;
  const double* values_;
  double most_;
};

/// Moves a corner that lies above the one before it in its column down to that one.
void remove_overlaps(Grid& grid, const std::vector<int>& numbers) {
  std::vector<double> lowest(std::size_t{4} * grid.size[0] * grid.size[1], -HUGE_VAL);
  double farthest = 0;
  int worst = 0;
  GlobalIndex upside_down = 0;
  for (int index = 0; index < grid.cells(); ++index) {
    if (numbers[index] == inactive) continue;
    const Index3 cell = Piece{{}, grid.size}.cell_at(index);
    const double thickness =
        grid.depths[grid.corner(cell, {0, 0, 1})] - grid.depths[grid.corner(cell, {0, 0, 0})];
    upside_down += thickness < 0 ? 1 : thickness > 0 ? -1 : 0;
    for (int node = 7; node >= 0; --node) {
      const Index3 step = step_to(node, false);
      double& depth = grid.depths[grid.corner(cell, step)];
      double& above = lowest[grid.corner({cell[0], cell[1], 0}, {step[0], step[1], 0})];
      if (above - depth > farthest) std::tie(farthest, worst) = std::pair(above - depth, index);
      above = depth = std::max(depth, above);
    }
  }
  if (upside_down > 0) {
    throw bad_input({grid.name},
                    "ZCORN falls from layer to layer; give depths, which grow downwards, with the "
                    "top layer first");
  }
  if (farthest > 1e-3) {
    warn(
        "{}: some cells overlap those above them, and are cut back; the most is {:g} m, in cell {}",
        grid.name, farthest, in_words(grid, worst));
  }
}

/// Negative throughout a left-handed grid, and 0 for a cell without thickness.
double signed_volume(const Grid& grid, const Index3& cell) {
  static constexpr std::array in_order{0, 1, 2, 3, 4, 5, 6, 7};
  std::array<Vec3, 8> x;
  for (const int node : in_order) {
    const Index3 step = step_to(node, false);
    x[node] = grid.point(grid.pillar(cell, step), grid.depths[grid.corner(cell, step)]);
  }
  const bool is_flat =
      x[0][2] == x[4][2] && x[1][2] == x[5][2] && x[2][2] == x[6][2] && x[3][2] == x[7][2];
  return is_flat ? 0 : volume_of({in_order.data(), CellType::hexahedron}, x.data());
}

/// Numbers the cells that hold fluid, and returns whether the grid is left-handed.
bool number_cells(const Grid& grid, std::vector<int>& numbers) {
  std::vector<double> volumes(grid.cells());
  for_each_cell({{}, grid.size}, [&](int index, const Index3& cell) {
    if (numbers[index] != inactive) volumes[index] = signed_volume(grid, cell);
  });
  const bool is_mirrored = std::accumulate(volumes.begin(), volumes.end(), 0.0) < 0;

  const Values porosity(grid, "PORO", 1);
  const Values net_to_gross(grid, "NTG", 2);  // Edits may take it past 1, but not to a percentage.
  const Values multiplier(grid, "MULTPV");
  std::vector<int> inverted;
  for (int index = 0, next = 0; index < grid.cells(); ++index) {
    const double volume = is_mirrored ? -volumes[index] : volumes[index];
    if (volume < 0) inverted.push_back(index);
    const double pores =
        volume > 0 ? volume * porosity[index] * net_to_gross[index] * multiplier[index] : 0;
    numbers[index] = pores == 0 ? inactive : pores < grid.least_pore_volume ? too_small : next++;
  }
  if (!inverted.empty()) {
    warn("{}: {} cells are inside out, and are left out; the first is {}", grid.name,
         inverted.size(), in_words(grid, inverted.front()));
  }
  return is_mirrored;
}

/// Corners at the same depth on a pillar are one node.
void add_nodes(const Grid& grid, bool is_mirrored, WholeMesh& mesh) {
  const auto for_each_corner = [&](const auto& visit) {
    for (int i = 0; i < mesh.cells(); ++i) {
      const Index3 cell = Piece{{}, grid.size}.cell_at(static_cast<int>(mesh.id[i]));
      for (int node = 0; node < 8; ++node) {
        const Index3 step = step_to(node, is_mirrored);
        visit(mesh.cell_nodes[i][node], grid.pillar(cell, step),
              grid.depths[grid.corner(cell, step)]);
      }
    }
  };
  mesh.cell_nodes = {8, large_vector<int>(8 * mesh.id.size())};
  std::vector<std::vector<double>> depths(grid.pillars.size() / 2);
  for_each_corner([&](int /*node*/, int pillar, double depth) {
    if (depths[pillar].empty() || depths[pillar].back() != depth) depths[pillar].push_back(depth);
  });
  std::vector<int> first;
  for (std::vector<double>& along : depths) {
    std::sort(along.begin(), along.end());
    along.erase(std::unique(along.begin(), along.end()), along.end());
    const int pillar = static_cast<int>(first.size());
    first.push_back(static_cast<int>(mesh.nodes.size()));
    for (const double depth : along) mesh.nodes.push_back(grid.point(pillar, depth));
  }
  for_each_corner([&](int& node, int pillar, double depth) {
    const std::vector<double>& along = depths[pillar];
    node = first[pillar] +
           static_cast<int>(std::lower_bound(along.begin(), along.end(), depth) - along.begin());
  });
}

void add_arrays(const Grid& grid, WholeMesh& mesh) {
  const auto add = [&](const char* name, int components, const auto& value) {
    mesh.outline.arrays.emplace_back(name);
    mesh.outline.components.push_back(components);
    std::vector<double>& array = mesh.arrays.emplace_back();
    for (const GlobalIndex id : mesh.id) {
      for (int c = 0; c < components; ++c) array.push_back(value(static_cast<int>(id), c));
    }
  };
  const auto require = [&](const char* given, const char* needed) {
    if (grid.find(given) == nullptr || grid.find(needed) != nullptr) return;
    throw bad_input(
        grid.properties.at(given).where,
        fmt::format("the grid has {} but no {}; add it, as an array or by EQUALS or COPY", given,
                    needed));
  };
  require("MULTPV", "PORO");
  require("PERMX", "PERMY");
  require("PERMY", "PERMZ");
  require("PERMZ", "PERMX");

  const Values porosity(grid, "PORO", 1);
  const Values multiplier(grid, "MULTPV");
  const Values net_to_gross(grid, "NTG");
  const std::array k{Values(grid, "PERMX"), Values(grid, "PERMY"), Values(grid, "PERMZ")};
  if (porosity.exists())
    add("PORO", 1, [&](int cell, int /*c*/) { return porosity[cell] * multiplier[cell]; });
  if (k[0].exists()) add("PERM", 3, [&](int cell, int axis) { return millidarcy * k[axis][cell]; });
  if (net_to_gross.exists()) add("NTG", 1, [&](int cell, int /*c*/) { return net_to_gross[cell]; });
  for (const auto& names : multiplier_names) {
    for (const char* name : names) {
      const Values to_check(grid, name);
      for (const GlobalIndex id : mesh.id) to_check[static_cast<int>(id)];
    }
  }
}

}  // namespace

WholeMesh make_mesh(Grid grid) {
  std::vector<int> numbers(grid.cells());
  const Values is_active(grid, "ACTNUM", 1);
  for (int index = 0; index < grid.cells(); ++index)
    numbers[index] = is_active[index] > 0 ? 0 : inactive;
  remove_overlaps(grid, numbers);
  const bool is_mirrored = number_cells(grid, numbers);

  WholeMesh mesh;
  mesh.name = grid.name;
  mesh.outline.blocks = {"cells"};
  mesh.grid_size = {grid.size[0], grid.size[1], grid.size[2]};
  for (int index = 0; index < grid.cells(); ++index) {
    if (numbers[index] >= 0) mesh.id.push_back(index);
  }
  if (mesh.id.empty())
    throw bad_input({grid.name}, "no cell is active; check ACTNUM, PORO, ZCORN and MINPV");
  mesh.types.assign(mesh.id.size(), CellType::hexahedron);
  mesh.block.assign(mesh.id.size(), 0);
  add_nodes(grid, is_mirrored, mesh);
  add_arrays(grid, mesh);
  connect_cells(grid, numbers, is_mirrored, mesh);
  return mesh;
}

}  // namespace flow3d::corner_point
