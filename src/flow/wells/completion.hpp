#pragma once

#include "flow/fields.hpp"
#include "mesh/cell.hpp"

namespace flow3d {

/// WI in m^3, and Peaceman's equivalent radius.
struct WellIndex {
  double value;
  double radius;
};

/// For a well along the one of the cell's own axes that is nearest its direction. For a box this is
/// Peaceman's formula; another shape counts as the box that has its second moments.
WellIndex peaceman(const Cell& cell, const Vec3* nodes, const Vec3& k, const Vec3& direction,
                   double radius, double skin);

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
