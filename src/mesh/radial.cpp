#include "mesh/radial.hpp"

#include <cmath>

namespace flow3d {
namespace {

/// The larger of |cos theta| and |sin theta|.
double largest_component(const Vec3& direction) {
  return std::max(std::abs(direction[0]), std::abs(direction[1]));
}

}  // namespace

RadialNodes::RadialNodes(const Borehole& hole, std::vector<double> radii,
                         const std::vector<double>& degrees)
    : hole_(hole), radii_(std::move(radii)) {
  // A node on a coordinate plane lies exactly on it, so that a set can end there.
  const auto snapped = [](double x) { return std::abs(x) < 1e-14 ? 0 : x; };
  for (const double theta : degrees) {
    const double radians = theta * M_PI / 180;
    directions_.push_back({snapped(std::cos(radians)), snapped(std::sin(radians)), 0});
  }
  if (hole.is_closed) directions_.back() = directions_.front();
}

// A tilted cylinder cuts a horizontal plane in an ellipse, whose radius is kappa times its own. The
// inner ring takes that shape and follows the axis. Both effects fade towards the outer ring.
Vec3 RadialNodes::position(int i, int j, double z) const {
  const Vec3& direction = directions_[j];
  const double inner = radii_.front();
  const double outer = radii_.back();
  const double to_square = outer / largest_component(direction);
  const double round = hole_.last_round_radius;
  double r = radii_[i];
  if (r > round) r = round + (r - round) * (to_square - round) / (outer - round);

  const double along = dot(direction, hole_.slope);
  const double kappa = 1 / std::sqrt(1 - along * along / dot(hole_.slope, hole_.slope));
  const double fixed = hole_.has_square_sides ? to_square : outer;
  const Vec3 axis = hole_.point + (z - hole_.point[2]) * hole_.slope;
  Vec3 x = r * (1 + (kappa - 1) * (fixed - r) / (fixed - inner)) * direction +
           (fixed - r) / (fixed - kappa * inner) * axis;
  x[2] = z;
  return x;
}

std::array<bool, radial_set_names.size()> RadialNodes::sets_of(int i, int j) const {
  const bool is_outer = i + 1 == static_cast<int>(radii_.size());
  const bool is_last = j + 1 == static_cast<int>(directions_.size());
  const auto on_side = [&](int axis, double sign) {
    return is_outer && hole_.has_square_sides &&
           sign * directions_[j][axis] > largest_component(directions_[j]) - 1e-10;
  };
  return {i == 0,
          is_outer,
          j == 0 || (is_last && hole_.is_closed),
          is_last && !hole_.is_closed,
          on_side(0, -1),
          on_side(0, 1),
          on_side(1, -1),
          on_side(1, 1)};
}

// The widths grow by a factor g from ring to ring. The count is the n that takes inner g^n nearest
// to the outer radius.
std::vector<double> graded_radii(double inner, double outer, double aspect, double angle,
                                 int most) {
  const double g = 1 + aspect * angle * (1 + angle / 2);
  const double below = std::floor(std::log(outer / inner) / std::log(g));
  if (!(below < most)) return {};
  const bool is_nearer = inner * std::pow(g, below) * (1 + g) >= 2 * outer;
  const int count = std::max(static_cast<int>(below) + (is_nearer ? 0 : 1), 1);
  std::vector<double> radii(count, inner);
  for (int m = 1; m < count; ++m)
    radii[m] += (outer - inner) * (std::pow(g, m) - 1) / (std::pow(g, count) - 1);
  return radii;
}

}  // namespace flow3d
