#pragma once

#include "flow/completion.hpp"

namespace flow3d {

/// Where a case's conditions and wells meet the simulated cells, on the host. Each list follows the
/// case's.
struct Layout {
  std::vector<Selection> pins, sources;             ///< Cells.
  std::vector<Selection> face_pressures, aquifers;  ///< Sides.
  std::vector<Completion> completions;
};

/// Collective.
Layout lay_out(const Mesh& mesh, const InitialFields& fields, const Case& input,
               EmptySets empty_sets);

/// Throws what setting up the conditions and the wells would, but needs no device. Collective.
void rehearse_start(const Mesh& mesh, const InitialFields& fields, const Case& input,
                    const Layout& layout);

}  // namespace flow3d
