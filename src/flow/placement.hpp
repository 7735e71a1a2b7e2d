#pragma once

#include "flow/wells/completion.hpp"

namespace flow3d {

/// The cells and faces on which a case's conditions and wells act, on the host. Each list is in the
/// same order as the corresponding list of the Case.
struct Placement {
  std::vector<Selection> dirichlet, sources, cell_temperatures;        ///< Cells.
  std::vector<Selection> face_pressures, aquifers, face_temperatures;  ///< Sides.
  std::vector<Completion> completions;
};

/// Collective.
Placement place_conditions(const Mesh& mesh, const InitialFields& fields, const Case& input,
                           EmptySets empty_sets);

/// Raises the input errors that setting up conditions and wells would, without a device.
/// Collective.
void check_start(const Mesh& mesh, const InitialFields& fields, const Case& input,
                 const Placement& placement);

}  // namespace flow3d
