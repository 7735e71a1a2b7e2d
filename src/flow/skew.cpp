#include <mutex>

#include "core/host_loops.hpp"
#include "flow/fields.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

struct Angles {
  double sum = 0;
  double count = 0;
  double worst = -1;
  GlobalIndex cell = -1;

  void add(const Angles& more) {
    sum += more.sum;
    count += more.count;
    if (std::pair(more.worst, -more.cell) <= std::pair(worst, -cell)) return;
    worst = more.worst;
    cell = more.cell;
  }
};

void add_cell(const Mesh& mesh, int i, const Vec3& K, Angles& angles) {
  mesh.for_each_connection(i, [&](const Connection& connection) {
    const Face& face = connection.geometry;
    const Vec3 d = face.centre - mesh.centre[i];
    const Vec3 Kn = K * outward(face, mesh.centre[i]);
    const double angle = std::atan2(length(cross(Kn, d)), dot(Kn, d)) * 180 / M_PI;
    if (dot(Kn, Kn) > 0) angles.add({angle, 1, angle, mesh.id[i]});
  });
}

}  // namespace

Skew measure_skew(const Mesh& mesh, const InitialFields& fields, const Case& input) {
  Angles own;
  std::mutex guard;
  in_chunks(mesh.owned(), [&](std::size_t begin, std::size_t end) {
    Angles angles;
    for (int i = static_cast<int>(begin); i < static_cast<int>(end); ++i) {
      const Region& region = input.region_of(mesh.block[i]);
      if (!region.simulated) continue;
      add_cell(mesh, i, permeability_of(region.material, fields, i, fields.pressure[i]), angles);
    }
    const std::lock_guard lock(guard);
    own.add(angles);
  });
  Angles all;
  for (const Angles& each : all_gather(mesh.comm(), std::vector{own}).items) all.add(each);
  return all.count > 0 ? Skew{all.sum / all.count, all.worst, all.cell} : Skew();
}

}  // namespace flow3d
