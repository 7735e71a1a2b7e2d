#include <algorithm>
#include <limits>
#include <mutex>

#include "core/host_loops.hpp"
#include "mesh/sets.hpp"

namespace flow3d {
namespace {

/// Points, sorted into about as many vertical columns as there are points.
class Columns {
 public:
  Columns(const Mesh& mesh, const std::vector<Vec3>& points)
      : lower_(mesh.lower),
        size_(mesh.upper - mesh.lower),
        across_(1 + static_cast<int>(std::sqrt(points.size()))),
        members_(across_ * across_) {
    for (std::size_t k = 0; k < points.size(); ++k) {
      members_[index(points[k], 0) + across_ * index(points[k], 1)].push_back(static_cast<int>(k));
    }
  }

  template <class Visit>
  void for_each_near(const Box& box, const Visit& visit) const {
    for (int y = index(box.min, 1); y <= index(box.max, 1); ++y) {
      for (int x = index(box.min, 0); x <= index(box.max, 0); ++x) {
        for (const int k : members_[x + across_ * y]) visit(k);
      }
    }
  }

 private:
  int index(const Vec3& point, int axis) const {
    return static_cast<int>(
        std::clamp((point[axis] - lower_[axis]) / size_[axis] * across_, 0.0, across_ - 1.0));
  }

  Vec3 lower_, size_;
  int across_;
  std::vector<std::vector<int>> members_;
};

/// The solid angle of the triangle abc as seen from the origin (Van Oosterom and Strackee, 1983).
double solid_angle(const Vec3& a, const Vec3& b, const Vec3& c) {
  const double A = length(a);
  const double B = length(b);
  const double C = length(c);
  return 2 *
         std::atan2(dot(a, cross(b, c)), A * B * C + dot(a, b) * C + dot(b, c) * A + dot(c, a) * B);
}

/// A cell's surface subtends 4 pi from within, and 0 from without. A warped face counts as a fan of
/// triangles about its centre, which leaves no gap between cells.
bool holds(const Mesh& mesh, int cell, Vec3 point) {
  point = point + 1e-7 * (mesh.centre[cell] - point);  // Points on the surface count as inside.
  double angle = 0;
  for (int f = 0; f < mesh.cell(cell).faces(); ++f) {
    const Polygon polygon = face_nodes(mesh.cell(cell), f);
    const Vec3 centre = face_of(polygon, mesh.nodes.data()).centre - point;
    const auto corner = [&](int k) { return mesh.nodes[polygon.nodes[k % polygon.size]] - point; };
    for (int k = 0; polygon.is_face() && k < polygon.size; ++k)
      angle += solid_angle(centre, corner(k), corner(k + 1));
  }
  return angle > 2 * M_PI;
}

}  // namespace

std::vector<Place> locate(const Mesh& mesh, const std::vector<Vec3>& points,
                          const std::vector<bool>& blocks) {
  if (points.empty()) return {};
  constexpr GlobalIndex none = std::numeric_limits<GlobalIndex>::max();
  const double margin = 1e-12 * (length(mesh.lower) + length(mesh.upper));  // For rounding.
  const Vec3 margins{margin, margin, margin};
  const Columns columns(mesh, points);

  std::vector<Place> places(points.size());
  std::vector<GlobalIndex> least(points.size(), none);
  std::mutex guard;
  for_each_on_host(mesh.owned(), [&](std::size_t index) {
    const int i = static_cast<int>(index);
    if (!blocks[mesh.block[i]]) return;
    Box tight = empty_box;
    for (const int node : mesh.cell(i)) extend(tight, mesh.nodes[node]);
    const Box box{tight.min - margins, tight.max + margins};
    columns.for_each_near(box, [&](int k) {
      if (!is_within(box, points[k]) || !holds(mesh, i, points[k])) return;
      const std::lock_guard lock(guard);
      if (mesh.id[i] < least[k]) places[k].cell = i;
      least[k] = std::min(least[k], mesh.id[i]);
    });
  });

  MPI_Allreduce(MPI_IN_PLACE, least.data(), static_cast<int>(least.size()), MPI_INT64_T, MPI_MIN,
                mesh.comm());
  for (std::size_t k = 0; k < places.size(); ++k) {
    const bool own = places[k].cell >= 0 && mesh.id[places[k].cell] == least[k];
    places[k] = {least[k] != none, own ? places[k].cell : -1};
  }
  return places;
}

}  // namespace flow3d
