#pragma once

#include <vector>

#include "case/shape.hpp"
#include "mesh/connections.hpp"

namespace flow3d {

/// A hierarchy of bounding boxes over runs of consecutive cells. Cells are numbered so that
/// neighbours stay close, so it needs no sorting, and is built in one pass.
class CellTree {
 public:
  CellTree() = default;
  CellTree(const CellRows& cell_nodes, const std::vector<Vec3>& nodes);

  static constexpr int cells_per_run = 32;

  /// The first cell of each run that may touch the shape, ascending.
  std::vector<int> runs_near(const Shape& shape) const;

 private:
  void descend(const Shape& shape, std::size_t level, std::size_t box,
               std::vector<int>& runs) const;

  std::vector<std::vector<Box>> levels_;  ///< From the runs up to a single box.
};

}  // namespace flow3d
