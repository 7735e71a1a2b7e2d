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

/// Peaceman's index for a well along the axis that is nearest its direction, with his equivalent
/// radius.
struct WellIndex {
  double value;
  double radius;
};
WellIndex peaceman(const Vec3& cell_size, const Vec3& k, const Vec3& direction, double radius,
                   double skin);

}  // namespace flow3d
