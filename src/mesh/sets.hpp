#pragma once

#include <vector>

#include "deck/case.hpp"
#include "mesh/mesh.hpp"

namespace flow3d {

enum class EmptySets { refuse, warn };

/// The owned cells that a specification acts on, set by set. A cell may be in several sets.
struct Selection {
  std::vector<std::vector<int>> sets;
  GlobalIndex total = 0;  ///< Over all sets and all ranks.
};

/// A cell is in a set if all of its nodes are inside the shape. Collective.
Selection select_cells(const Mesh& mesh, const Specification& entry, EmptySets empty_sets);

}  // namespace flow3d
