// The connections of a corner-point grid: between the columns wherever faces overlap, and down each
// column, over pinch-outs too.

#include <fmt/format.h>

#include "core/log.hpp"
#include "mesh/corner_point/cells.hpp"

namespace flow3d::corner_point {
namespace {

/// Layers that are nearer to each other than this, in m, touch.
constexpr double touching = 1e-3;

/// A place between two pillars: s runs from 0 on the first to 1 on the second.
struct Place {
  double s, depth;
};

/// A straight line between them, by its depth on each.
struct Line {
  double first, second;

  double at(double s) const { return (1 - s) * first + s * second; }
  bool is_nowhere_below(const Line& other) const {
    return first <= other.first && second <= other.second;
  }
  bool operator==(const Line& other) const {
    return first == other.first && second == other.second;
  }
};

/// A cell's face towards the next column.
struct Side {
  Index3 cell;
  Line top, bottom;
};

/// The part of a polygon that is below the line for a sign of 1, or above it for -1.
std::vector<Place> clipped(const std::vector<Place>& polygon, const Line& line, double sign) {
  std::vector<Place> part;
  for (std::size_t k = 0; k < polygon.size(); ++k) {
    const Place& a = polygon[k];
    const Place& b = polygon[(k + 1) % polygon.size()];
    const double in_a = sign * (a.depth - line.at(a.s));
    const double in_b = sign * (b.depth - line.at(b.s));
    if (in_a >= 0) part.push_back(a);
    if (in_a * in_b < 0) {
      const double share = in_a / (in_a - in_b);
      part.push_back({a.s + share * (b.s - a.s), a.depth + share * (b.depth - a.depth)});
    }
  }
  return part;
}

class Connector {
 public:
  Connector(const Grid& grid, const std::vector<int>& numbers, bool is_mirrored, WholeMesh& mesh)
      : grid_(grid), numbers_(numbers), is_mirrored_(is_mirrored), mesh_(mesh) {
    mesh.whole_faces = {6, std::vector<int>(6 * mesh.id.size(), no_neighbour)};
    for (int axis = 0; axis < 3; ++axis) {
      for (const int side : {0, 1})
        multipliers_[axis][side] = grid.find(multiplier_names[axis][side]);
    }
  }

  /// Joins the column (i, j) and the next one along the axis.
  void join_columns(int i, int j, int axis) {
    const std::vector<Side> near = sides_of(i, j, axis, 1);
    const std::vector<Side> far = sides_of(i + 1 - axis, j + axis, axis, 0);
    auto first = far.begin();
    for (const Side& a : near) {
      while (first != far.end() && first->bottom.is_nowhere_below(a.top)) ++first;
      for (auto b = first; b != far.end() && !a.bottom.is_nowhere_below(b->top); ++b)
        join_sides(a, *b, axis);
    }
  }

  /// Returns how many layers that follow each other are apart, and so not joined.
  int join_layers(int i, int j) {
    int gaps = 0;
    for (int k = 0, above = -1; k < grid_.size[2]; ++k) {
      if (number_of({i, j, k}) < 0) continue;
      const bool is_joined = above >= 0 && join_down({i, j, above}, {i, j, k});
      gaps += !is_joined && above >= 0 && above + 1 == k ? 1 : 0;
      above = k;
    }
    return gaps;
  }

 private:
  int number_of(const Index3& cell) const { return numbers_[grid_.index_of(cell)]; }

  double multiplier(const Index3& cell, int axis, int side) const {
    const double* values = multipliers_[axis][side];
    return values != nullptr ? values[grid_.index_of(cell)] : 1;
  }

  /// The step to a corner of a face, on its first or second pillar.
  static Index3 step_on(int axis, int side, int pillar, int k) {
    return {axis == 0 ? side : pillar, axis == 0 ? pillar : side, k};
  }

  std::vector<Side> sides_of(int i, int j, int axis, int side) const {
    std::vector<Side> sides;
    for (Index3 cell{i, j, 0}; cell[2] < grid_.size[2]; ++cell[2]) {
      const auto line = [&](int k) {
        return Line{grid_.depths[grid_.corner(cell, step_on(axis, side, 0, k))],
                    grid_.depths[grid_.corner(cell, step_on(axis, side, 1, k))]};
      };
      if (number_of(cell) >= 0 && !(line(0) == line(1))) sides.push_back({cell, line(0), line(1)});
    }
    return sides;
  }

  void join_sides(const Side& a, const Side& b, int axis) {
    const double M = multiplier(a.cell, axis, 1) * multiplier(b.cell, axis, 0);
    const bool is_quadrilateral = a.top.first < a.bottom.first && a.top.second < a.bottom.second;
    if (M == 1 && is_quadrilateral && a.top == b.top && a.bottom == b.bottom)
      return share_face(a.cell, b.cell, axis);

    const std::vector<Place> own{
        {0, a.top.first}, {1, a.top.second}, {1, a.bottom.second}, {0, a.bottom.first}};
    std::vector<Vec3> x;
    for (const auto& [s, depth] : clipped(clipped(own, b.top, 1), b.bottom, -1)) {
      const Vec3 first = grid_.point(grid_.pillar(a.cell, step_on(axis, 1, 0, 0)), depth);
      const Vec3 second = grid_.point(grid_.pillar(a.cell, step_on(axis, 1, 1, 0)), depth);
      x.push_back(first + s * (second - first));
    }
    Polygon contact;
    for (int k = 0; k < static_cast<int>(x.size()); ++k) contact.add(k);
    if (contact.is_face()) list(a.cell, b.cell, axis, contact, x.data(), M);
  }

  /// The mean depth of a cell's top or bottom.
  double depth_of(const Index3& cell, int k) const {
    double sum = 0;
    for (int node = 0; node < 4; ++node)
      sum += grid_.depths[grid_.corner(cell, {node % 2, node / 2, k})];
    return sum / 4;
  }

  /// Joins two active cells with none between them, unless too much lies there.
  bool join_down(const Index3& upper, const Index3& lower) {
    const Pinch pinch = grid_.pinch.value_or(Pinch{0});
    const double distance = depth_of(lower, 0) - depth_of(upper, 1);
    double skipped = distance;
    double M = multiplier(upper, 2, 1);
    for (Index3 cell{upper[0], upper[1], upper[2] + 1}; cell[2] < lower[2]; ++cell[2]) {
      if (number_of(cell) == inactive && !grid_.pinch) return false;
      if (number_of(cell) == too_small && pinch.skips_small_cells)
        skipped -= depth_of(cell, 1) - depth_of(cell, 0);
      if (pinch.takes_least_multiplier) M = std::min(M, std::max(multiplier(cell, 2, 1), 0.0));
    }
    if (skipped > std::max(pinch.threshold, touching) || distance > pinch.largest_gap) return false;

    M *= multiplier(lower, 2, 0);
    const Cell a = mesh_.cell(number_of(upper));
    const Cell b = mesh_.cell(number_of(lower));
    if (M == 1 && std::equal(a.begin(), a.begin() + 4, b.begin() + 4)) {
      share_face(upper, lower, 2);
    } else {
      list(upper, lower, 2, face_nodes(a, face_on(2, 1, is_mirrored_)), mesh_.nodes.data(), M);
    }
    return true;
  }

  void share_face(const Index3& a, const Index3& b, int axis) {
    mesh_.whole_faces[number_of(a)][face_on(axis, 1, is_mirrored_)] = number_of(b);
    mesh_.whole_faces[number_of(b)][face_on(axis, 0, is_mirrored_)] = number_of(a);
  }

  /// |A . d| / (d . d), where d leads from the cell's centre to that of its own whole face.
  double shape_of(const Index3& cell, int axis, int side, const Vec3& area) const {
    const int* nodes = mesh_.cell_nodes[number_of(cell)];
    Vec3 d{};
    for (int node = 0; node < 8; ++node) {
      const double weight = step_to(node, is_mirrored_)[axis] == side ? 0.125 : -0.125;
      d = d + weight * (mesh_.nodes[nodes[node]] - mesh_.nodes[nodes[0]]);
    }
    return dot(d, d) > 0 ? std::abs(dot(area, d)) / dot(d, d) : 0;
  }

  void list(const Index3& a, const Index3& b, int axis, const Polygon& polygon, const Vec3* x,
            double M) {
    const Face contact{centroid_of(polygon, x), face_of(polygon, x).area};
    const double in_a = shape_of(a, axis, 1, contact.area);
    const double in_b = shape_of(b, axis, 0, contact.area);
    if (!(M > 0 && in_a > 0 && in_b > 0)) return;
    std::vector<Connection>& listed = mesh_.listed_connections;
    listed.push_back(
        {number_of(a), number_of(b), face_on(axis, 1, is_mirrored_), contact, {in_a, in_b}, M});
    listed.push_back(
        {number_of(b), number_of(a), face_on(axis, 0, is_mirrored_), contact, {in_b, in_a}, M});
  }

  const Grid& grid_;
  const std::vector<int>& numbers_;
  bool is_mirrored_;
  WholeMesh& mesh_;
  std::array<std::array<const double*, 2>, 3> multipliers_{};
};

}  // namespace

void connect_cells(const Grid& grid, const std::vector<int>& numbers, bool is_mirrored,
                   WholeMesh& mesh) {
  Connector connector(grid, numbers, is_mirrored, mesh);
  int gaps = 0;
  for (int j = 0; j < grid.size[1]; ++j) {
    for (int i = 0; i < grid.size[0]; ++i) {
      if (i + 1 < grid.size[0]) connector.join_columns(i, j, 0);
      if (j + 1 < grid.size[1]) connector.join_columns(i, j, 1);
      gaps += connector.join_layers(i, j);
    }
  }
  if (gaps > 0) {
    warn(
        "{}: {} cells do not touch the layer below them, so nothing flows between; to join them, "
        "give PINCH a threshold above the gap",
        grid.name, gaps);
  }
}

}  // namespace flow3d::corner_point
