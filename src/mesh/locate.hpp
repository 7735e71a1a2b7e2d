#pragma once

#include "mesh/mesh.hpp"

namespace flow3d {

struct Place {
  bool found = false;
  int cell = -1;  ///< On the rank that owns it.
};

/// The cell of those blocks that holds each point, boundary included. Where several do, it is the
/// one with the least id, whatever the partition. Collective.
std::vector<Place> locate(const Mesh& mesh, const std::vector<Vec3>& points,
                          const std::vector<bool>& blocks);

}  // namespace flow3d
