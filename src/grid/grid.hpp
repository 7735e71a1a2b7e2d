#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "grid/cell.hpp"

namespace flow3d {

inline constexpr int no_neighbour = -1;

/// A row of numbers for each cell. Shorter ones are filled up with -1.
struct CellRows {
  int width = 0;
  std::vector<int> values;

  int* operator[](std::size_t cell) { return values.data() + cell * width; }
  const int* operator[](std::size_t cell) const { return values.data() + cell * width; }
};

/// What a deck can name in a grid.
struct GridOutline {
  std::vector<std::string> blocks;
  std::vector<std::string> node_sets;
  std::vector<int> components;  ///< Of each array.
  std::uint64_t checksum = 0;
};

/// A whole mesh as a list of cells, before it is connected and partitioned.
struct UnstructuredGrid {
  std::string name;  ///< For messages.
  GridOutline outline;
  std::vector<Vec3> nodes;
  std::vector<std::vector<int>> node_sets;

  /// A set that is a tagged surface has its polygons' nodes in turn. These are their counts, by
  /// set.
  std::map<int, std::vector<int>> polygon_sizes;

  CellRows cell_nodes;
  std::vector<GlobalIndex> id;
  std::vector<int> block;
  std::vector<std::vector<double>> arrays;  ///< Each has all components of one cell in turn.

  int cells() const { return static_cast<int>(id.size()); }
  Cell cell(std::size_t i) const { return cell_in(cell_nodes[i], cell_nodes.width); }
};

/// Refuses, before anything is allocated, a grid of so many cells with up to `width` nodes, if that
/// would overflow a 32-bit index or cannot fit in this machine's memory.
void check_grid_size(const std::string& name, GlobalIndex cells, int width);

/// Refuses a cell that is inverted or flat.
std::vector<double> volumes_of(const UnstructuredGrid& grid);

/// The cell behind each face, which is the one that has all of its nodes, or no_neighbour. Refuses
/// a face of three cells, two cells that share two faces, two that differ on a face's edges, and
/// two on the same side of one.
CellRows neighbours_of(const UnstructuredGrid& grid);

/// The pairs of cells whose faces have three nodes in common, but not all, and so are sealed.
std::vector<std::pair<int, int>> misfits_of(const UnstructuredGrid& grid,
                                            const CellRows& neighbours);

}  // namespace flow3d
