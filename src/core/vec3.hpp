#pragma once

#include <cmath>

#include "core/types.hpp"

namespace flow3d {

/// A point, a direction, or the diagonal of a tensor.
using Vec3 = Fixed<double, 3>;

FLOW3D_PORTABLE Vec3 operator+(const Vec3& a, const Vec3& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}

FLOW3D_PORTABLE Vec3 operator-(const Vec3& a, const Vec3& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

FLOW3D_PORTABLE Vec3 operator*(double s, const Vec3& a) { return {s * a[0], s * a[1], s * a[2]}; }

/// Component by component: a diagonal tensor applied to a vector.
FLOW3D_PORTABLE Vec3 operator*(const Vec3& k, const Vec3& a) {
  return {k[0] * a[0], k[1] * a[1], k[2] * a[2]};
}

FLOW3D_PORTABLE double dot(const Vec3& a, const Vec3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

FLOW3D_PORTABLE Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

FLOW3D_PORTABLE double length(const Vec3& a) { return std::sqrt(dot(a, a)); }

FLOW3D_PORTABLE Vec3 unit(const Vec3& a) { return 1 / length(a) * a; }

}  // namespace flow3d
