#pragma once

#include "mesh/sets.hpp"

namespace flow3d {

/// Refuses a table in the entry's function that varies along an axis of space, if all cells lie
/// beyond one end of that axis, and so do the sides that it acts on, if any. Only that end would
/// count. Collective.
void check_table_ranges(const Mesh& mesh, const Specification& entry, const Selection& sides = {});

}  // namespace flow3d
