#include "case/shape.hpp"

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

bool overlap(const Box& a, const Box& b) {
  for (int axis = 0; axis < 3; ++axis) {
    if (a.max[axis] < b.min[axis] || b.max[axis] < a.min[axis]) return false;
  }
  return true;
}

bool touches(Everywhere /*shape*/, const Box& /*bounds*/) { return true; }

bool touches(NodeSet /*shape*/, const Box& /*bounds*/) { return true; }

bool touches(const Box& box, const Box& bounds) {
  if (box.rotation == 0) return overlap(box, bounds);
  const Vec3 size = box.max - box.min;
  const double reach = std::hypot(size[0], size[1]);
  const Vec3 margin{reach, reach, 0};
  return overlap({box.min - margin, box.max + margin}, bounds);
}

bool touches(const Cylinder& cylinder, const Box& bounds) {
  Box axis{cylinder.first_end, cylinder.first_end};
  extend(axis, cylinder.second_end);
  const Vec3 margin = cylinder.outer_radius * Vec3{1, 1, 1};
  return overlap({axis.min - margin, axis.max + margin}, bounds);
}

bool touches(const ThickPlane& plane, const Box& bounds) {
  const Vec3 size = bounds.max - bounds.min;
  double reach = plane.thickness * length(plane.normal);
  for (int axis = 0; axis < 3; ++axis) reach += size[axis] * std::abs(plane.normal[axis]);
  return std::abs(dot(bounds.min - plane.origin, plane.normal)) <= reach;
}

}  // namespace

bool may_touch(const Shape& shape, const Box& bounds) {
  return std::visit([&](const auto& kind) { return touches(kind, bounds); }, shape);
}

bool is_inside(const Shape& shape, const Vec3& point) {
  return std::visit([&](const auto& kind) { return holds(kind, point); }, shape);
}

}  // namespace flow3d
