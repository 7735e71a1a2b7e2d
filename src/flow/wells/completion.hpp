#pragma once

#include "flow/fields.hpp"
#include "mesh/cell.hpp"

namespace flow3d {

/// WI in m^3, and Peaceman's equivalent radius.
struct WellIndex {
  double value;
  double radius;
};

/// The well index for a well along that axis of the cell which is nearest to `direction`. For a box
/// this is Peaceman's formula; any other shape is treated as the box with the same second moments.
WellIndex peaceman(const Cell& cell, const Vec3* nodes, const Vec3& k, const Vec3& direction,
                   double radius, double skin);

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
