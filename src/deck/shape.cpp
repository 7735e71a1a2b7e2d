#include "deck/shape.hpp"

#include <cmath>

namespace flow3d {
namespace {

bool holds(Everywhere /*shape*/, const Vec3& /*point*/) { return true; }

bool holds(NodeSet /*shape*/, const Vec3& /*point*/) { return false; }

bool holds(const Box& box, Vec3 point) {
  if (box.rotation != 0) {
    const Vec3 centre = 0.5 * (box.min + box.max);
    const Vec3 offset = point - centre;
    const double c = std::cos(box.rotation);
    const double s = std::sin(box.rotation);
    point[0] = centre[0] + c * offset[0] + s * offset[1];
    point[1] = centre[1] - s * offset[0] + c * offset[1];
  }
  return is_within(box, point);
}

bool holds(const Cylinder& cylinder, const Vec3& point) {
  const Vec3 axis = cylinder.second_end - cylinder.first_end;
  const Vec3 offset = point - cylinder.first_end;
  const double along = dot(offset, axis) / dot(axis, axis);
  const double radius = length(offset - along * axis);
  return 0 < along && along < 1 && cylinder.inner_radius <= radius &&
         radius < cylinder.outer_radius;
}

bool holds(const ThickPlane& plane, const Vec3& point) {
  const double distance = std::abs(dot(point - plane.origin, plane.normal)) / length(plane.normal);
  return distance <= plane.thickness / 2;
}

}  // namespace

bool is_inside(const Shape& shape, const Vec3& point) {
  return std::visit([&](const auto& kind) { return holds(kind, point); }, shape);
}

}  // namespace flow3d
