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
  Vec3 flux_errors{}, fluxes{};  ///< Sums of squares.

  void add(const Angles& more) {
    sum += more.sum;
    count += more.count;
    flux_errors = flux_errors + more.flux_errors;
    fluxes = fluxes + more.fluxes;
    if (std::pair(more.worst, -more.cell) <= std::pair(worst, -cell)) return;
    worst = more.worst;
    cell = more.cell;
  }
};

void add_cell(const Mesh& mesh, int i, const Vec3& k, Angles& angles) {
  const Tensor full = full_tensor(k, {}, mesh.permeability_axes(i));
  mesh.for_each_connection(i, [&](const Connection& connection) {
    const Face& face = connection.geometry;
    const Vec3 d = face.centre - mesh.centre[i];
    const Vec3 Kn = full * outward(face, mesh.centre[i]);
    if (!(dot(Kn, Kn) > 0)) return;
    const double angle = std::atan2(length(cross(Kn, d)), dot(Kn, d)) * 180 / M_PI;

    const Permeability K = along({k, {}}, mesh.grid_axis(connection.face));
    const auto half = [&](int end, int cell) {
      return connection.shapes[end] > 0 ? Dual{connection.shapes[end] * K.value[0], 0}
                                        : half_transmissibility(face, mesh.centre[cell], K);
    };
    const double T = in_series(half(0, i), half(1, connection.neighbour)).value;
    const Vec3 way = mesh.centre[connection.neighbour] - mesh.centre[i];
    const Vec3 error = T * way - Kn;
    // This weight makes each square a dissipation.
    const double resistance = length(way) * length(face.area) / std::abs(dot(face.area, Kn));
    if (std::isfinite(resistance))
      angles.add(
          {angle, 1, angle, mesh.id[i], resistance * (error * error), resistance * (Kn * Kn)});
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
  if (all.count == 0) return {};
  Skew skew{all.sum / all.count, all.worst, all.cell};
  for (int axis = 0; axis < 3; ++axis) {
    if (all.fluxes[axis] > 1e-9 * length(all.fluxes))
      skew.flux_error[axis] = std::sqrt(all.flux_errors[axis] / all.fluxes[axis]);
  }
  return skew;
}

}  // namespace flow3d
