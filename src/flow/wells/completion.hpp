#pragma once

#include "flow/fields.hpp"

namespace flow3d {

/// Cuts the wells' perforated intervals into one stretch for each simulated cell that they cross.
/// Collective.
void cut_intervals(const Mesh& mesh, Case& input);

/// How a perforation meets the mesh.
struct Completion {
  int well;
  GlobalIndex row;  ///< The global index of its cell, as the mesh's halo numbers cells.
  GlobalIndex id;
  int region;
  double index;  ///< WI, in m^3.
};

/// One Completion for each perforation, well after well; the same on every rank. Collective.
std::vector<Completion> complete_wells(const Mesh& mesh, const InitialFields& fields,
                                       const Case& input);

}  // namespace flow3d
