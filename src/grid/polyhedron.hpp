#pragma once

#include <vector>

#include "grid/cell.hpp"

namespace flow3d {

/// The nodes of the prism or the cone that has these faces, whichever way each goes round. Empty if
/// it is neither.
std::vector<int> as_prism_or_cone(const std::vector<Polygon>& faces, const Vec3* x);

}  // namespace flow3d
