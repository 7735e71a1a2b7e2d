// The Darcy velocity of a cell, from the mass fluxes F out of its faces:
//
//     v = sum_f F_f (x_f - x) / (rho V).
//
// That is exact for a uniform flow, if the x_f are the centroids of plane faces. Only plots need
// it, so it is computed on the host.

#include "core/host_loops.hpp"
#include "flow/reservoir.hpp"

namespace flow3d {
namespace {

template <class State>
std::vector<Vec3> two_point_moments(const Mesh& mesh, const Model& model, const State& state) {
  const std::vector<int> offsets = to_host(model.pattern.matrix.offsets);
  const std::vector<int> columns = to_host(model.pattern.matrix.columns);
  const std::vector<double> T = to_host(model.pattern.matrix.values);

  std::vector<Vec3> moments = large_vector<Vec3>(mesh.owned());
  for_each_on_host(moments.size(), [&](std::size_t cell) {
    const int i = static_cast<int>(cell);
    const FluidState own = state(i);
    mesh.for_each_connection(i, [&](const Connection& c) {
      int k = offsets[i];
      while (columns[k] != model.pattern.column_of(c.neighbour)) ++k;
      if (T[k] == 0) return;
      // Over a pinch-out, the contact lies on the other cell.
      const Face face =
          mesh.grid_axis(c.face) == 2 ? mesh.face(i * mesh.most_faces() + c.face) : c.geometry;
      moments[i] = moments[i] + two_point_flux(T[k], own, state(c.neighbour)).value *
                                    (face.centre - mesh.centre[i]);
    });
  });
  return moments;
}

}  // namespace

std::vector<Vec3> Reservoir::darcy_velocity() const {
  if (model_.rock && !mimetic_) connect_cells(model_, *model_.rock, pressure_);
  const std::vector<double> p = to_host(pressure_);
  const std::vector<ThermalFactors> thermal = to_host(model_.thermal);
  const auto state = [&](int i) {
    const int column = model_.pattern.column_of(i);
    const Fluid& fluid = input_.region_of(mesh_.block[i]).material.fluid;
    return fluid_state(thermal.empty() ? fluid : scaled(fluid, thermal[column]), p[column],
                       dot(input_.gravity, mesh_.centre[i]));
  };
  std::vector<Vec3> v =
      mimetic_ ? mimetic_->flux_moments() : two_point_moments(mesh_, model_, state);
  sources_.boundary.add_flux_moments(v);
  for_each_on_host(v.size(), [&](std::size_t i) {
    const double rho = state(static_cast<int>(i)).density.value;
    v[i] = 1 / (rho * mesh_.volume[i]) * v[i];
  });
  return v;
}

}  // namespace flow3d
