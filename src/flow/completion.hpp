#pragma once

#include "flow/fields.hpp"

namespace flow3d {

/// How a perforation meets the mesh.
struct Completion {
  int well;
  GlobalIndex row;  ///< Of its cell, as the mesh's halo numbers them.
  GlobalIndex id;
  int region;
  double index;  ///< WI, in m^3.
};

/// For each perforation, well after well; the same on every rank. Collective.
std::vector<Completion> complete_wells(const Mesh& mesh, const InitialFields& fields,
                                       const Case& input);

}  // namespace flow3d
