#pragma once

#include <variant>

#include "core/vec3.hpp"

namespace flow3d {

/// Bounds included. The box is turned about the vertical through its centre.
struct Box {
  Vec3 min;
  Vec3 max;
  double rotation = 0;  ///< rad
};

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

using Shape = std::variant<Everywhere, Box, Cylinder, ThickPlane>;

bool is_inside(const Shape& shape, const Vec3& point);

}  // namespace flow3d
