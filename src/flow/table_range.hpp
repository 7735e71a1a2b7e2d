#pragma once

#include "mesh/sets.hpp"

namespace flow3d {

/// Refuses a table in the entry's function that varies along an axis of space, if that axis holds
/// the centre of no cell, and of none of the given sides. Only its ends would count. Collective.
void check_table_ranges(const Mesh& mesh, const Specification& entry, const Selection& sides = {});

}  // namespace flow3d
