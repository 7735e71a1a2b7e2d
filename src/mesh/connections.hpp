#pragma once

// Which cells exchange fluid, and through what.

#include <vector>

#include "mesh/cell.hpp"

namespace flow3d {

inline constexpr int no_neighbour = -1;

/// A row of numbers for each cell. Shorter ones are filled up with -1.
struct CellRows {
  int width = 0;
  std::vector<int> values;

  int* operator[](std::size_t cell) { return values.data() + cell * width; }
  const int* operator[](std::size_t cell) const { return values.data() + cell * width; }
};

/// One cell's end of a connection. Two cells have at most one between them, but a cell may have any
/// number across one face, as it does at a fault.
struct Connection {
  int cell;
  int neighbour;
  int face;       ///< The face of `cell` that it passes through.
  Face geometry;  ///< Where the two touch, the same at both ends. Its normal may point either way.

  /// For a listed one, the half transmissibilities of `cell` and `neighbour`, over their
  /// permeabilities along the face's grid axis, in m.
  Fixed<double, 2> shapes{};
  double multiplier = 1;
};

/// All connections of some cells, in two parts.
struct Connections {
  /// Two cells that share a whole face are stored compactly, as the cell behind each face or
  /// no_neighbour. Their geometry follows from the nodes. A box has no others.
  CellRows across;

  /// All other connections, sorted by cell. Face multipliers do not act on these.
  std::vector<Connection> listed{};
  std::vector<int> offsets{};  ///< Each cell's start in `listed`; empty if that is empty.

  int cells() const { return static_cast<int>(across.values.size()) / across.width; }
  int first_listed(int cell) const { return offsets.empty() ? 0 : offsets[cell]; }

  /// Sorts the list, and sets the offsets.
  void set_listed(std::vector<Connection> list);

  /// Whether any connection leads through that face.
  bool is_inner(int cell, int face) const;

  /// visit(j) for each neighbour j.
  template <class Visit>
  void for_each_neighbour(int cell, const Visit& visit) const {
    for (int f = 0; f < across.width; ++f) {
      if (across[cell][f] != no_neighbour) visit(across[cell][f]);
    }
    for (int k = first_listed(cell); k < first_listed(cell + 1); ++k) visit(listed[k].neighbour);
  }
};

}  // namespace flow3d
