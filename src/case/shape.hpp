#pragma once

#include <algorithm>
#include <variant>

#include "core/vec3.hpp"

namespace flow3d {

/// Bounds included. The box is turned about the vertical through its centre.
struct Box {
  Vec3 min;
  Vec3 max;
  double rotation = 0;  ///< rad
};

/// Whether the box contains the point, ignoring the box's rotation.
inline bool is_within(const Box& box, const Vec3& point) {
  for (int axis = 0; axis < 3; ++axis) {
    if (point[axis] < box.min[axis] || point[axis] > box.max[axis]) return false;
  }
  return true;
}

/// Enlarges an axis-aligned box to contain the point.
inline void extend(Box& box, const Vec3& point) {
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = std::min(box.min[axis], point[axis]);
    box.max[axis] = std::max(box.max[axis], point[axis]);
  }
}

inline constexpr Box empty_box{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};

/// inner_radius <= distance to the axis < outer_radius, strictly between the ends.
struct Cylinder {
  Vec3 first_end;
  Vec3 second_end;
  double outer_radius;
  double inner_radius = -1;
};

struct ThickPlane {
  Vec3 origin;
  Vec3 normal;
  double thickness;
};

/// The built-in set "all".
struct Everywhere {};

/// One of the mesh's node sets. Membership is by node index, so is_inside is always false for it.
struct NodeSet {
  int index;
};

using Shape = std::variant<Everywhere, Box, Cylinder, ThickPlane, NodeSet>;

bool is_inside(const Shape& shape, const Vec3& point);

/// A conservative test: false only if the shape and the axis-aligned box are certainly disjoint.
bool may_touch(const Shape& shape, const Box& bounds);

}  // namespace flow3d
