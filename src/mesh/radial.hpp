#pragma once

// The geometry of a radial mesh, which is a box in r, theta and z that is bent around a borehole.

#include "mesh/box.hpp"

namespace flow3d {

/// In the order of the mesh's node sets.
inline constexpr std::array radial_set_names{"rneg", "rpos", "tneg", "tpos",
                                             "xneg", "xpos", "yneg", "ypos"};

class RadialNodes {
 public:
  RadialNodes(const Borehole& hole, std::vector<double> radii, const std::vector<double>& degrees);

  /// Node i along r and j along theta, at the height z.
  Vec3 position(int i, int j, double z) const;

  /// Whether that node belongs to each of the sets.
  std::array<bool, radial_set_names.size()> sets_of(int i, int j) const;

 private:
  Borehole hole_;
  std::vector<double> radii_;
  std::vector<Vec3> directions_;  ///< (cos theta, sin theta, 0)
};

/// The radii from `inner` up to `outer`, without the last, for cells that are about `aspect` times
/// as long as they are wide. They span `angle` radians. Empty if there would be over `most`.
std::vector<double> graded_radii(double inner, double outer, double aspect, double angle, int most);

}  // namespace flow3d
