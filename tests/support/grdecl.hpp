#pragma once

// Corner-point grids as text.

#include <functional>

#include "support/scenario.hpp"

namespace flow3d::test {

/// The depth of the corner (i, j, k) in a column of cells.
using Depth = std::function<double(const Index3& corner, const Index3& cell)>;

/// Cells of 10 x 20 x 2 m on upright pillars from a depth of 100 m, unless `depth` says otherwise.
std::string grdecl(const Index3& size, const Depth& depth = {});

/// The rock of box_case, on the grid in that text.
Case grid_case(const std::string& text);

/// In m^3, by the ids of each pair of cells with the lesser first. Collective.
std::map<std::pair<GlobalIndex, GlobalIndex>, double> transmissibilities(
    const Mesh& mesh, const InitialFields& fields, const Case& input);

}  // namespace flow3d::test
