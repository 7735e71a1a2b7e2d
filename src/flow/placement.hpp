#pragma once

#include "flow/wells/completion.hpp"

namespace flow3d {

/// Where a case's conditions and wells meet the simulated cells, on the host. Each list follows the
/// case's.
struct Placement {
  std::vector<Selection> dirichlet, sources;        ///< Cells.
  std::vector<Selection> face_pressures, aquifers;  ///< Sides.
  std::vector<Completion> completions;
};

/// Collective.
Placement place_conditions(const Mesh& mesh, const InitialFields& fields, const Case& input,
                           EmptySets empty_sets);

/// Throws what setting up the conditions and the wells would, but needs no device. Collective.
void check_start(const Mesh& mesh, const InitialFields& fields, const Case& input,
                 const Placement& placement);

}  // namespace flow3d
