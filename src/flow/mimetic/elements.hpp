#pragma once

// The unknowns that remain once the cells' pressures are eliminated: one for each face of a
// simulated cell, and one for each well. Each row of the Jacobian is an element. That of a cell
// joins its faces and the wells that perforate it, and that of a well has only its own unknown.

#include "flow/mimetic/inner_product.hpp"
#include "flow/model.hpp"

namespace flow3d::mimetic {

/// One unknown of one element. A cell's faces come before its wells.
struct Slot {
  int neighbour = -1;      ///< The Jacobian's column of the simulated cell behind the face.
  int well_entry = -1;     ///< For a well, the Jacobian's entry that joins the element to it.
  bool owns_face = false;  ///< Of two cells, the one with the lesser row does.
};

struct Elements {
  Distribution rows;            ///< Of the unknowns. A rank's faces come before its wells.
  std::vector<int> offsets{0};  ///< Of each element's slots.

  // For each slot.
  std::vector<Slot> slots;
  std::vector<Side> sides;
  std::vector<int> mesh_sides;  ///< -1 for a well.
  std::vector<GlobalIndex> unknowns;
};

/// Collective.
Elements make_elements(const Mesh& mesh, const InitialFields& fields, const Case& input,
                       const Pattern& pattern, const std::vector<Completion>& completions);

}  // namespace flow3d::mimetic
