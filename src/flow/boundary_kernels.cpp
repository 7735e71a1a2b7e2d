// The kernels of the boundary. One thread takes all the boundary faces of one cell.

#include "flow/boundary.hpp"
#include "flow/model_view.hpp"

namespace flow3d {
namespace kernels {

/// F = lambda M t Phi, with the mobility lambda from upstream.
KOKKOS_INLINE_FUNCTION Flux face_flux(const BoundaryFace& boundary, const Material& material,
                                      const FluidState& cell, const FluidState& face) {
  const Dual t = half_transmissibility(
      boundary.face, boundary.centre,
      along(permeability(material, boundary.k0, boundary.porosity, cell.p), boundary.grid_axis));
  const double dG = cell.G - face.G;
  const double Phi = cell.p - face.p - 0.5 * (cell.density.value + face.density.value) * dG;
  const Dual lambda = Phi >= 0 ? cell.mobility : Dual{face.mobility.value, 0};
  const Dual conductance = Dual{boundary.multiplier, 0} * lambda * t;
  const Dual F = conductance * Dual{Phi, 1 - 0.5 * cell.density.slope * dG};
  // Where the permeability falls steeply with the pressure, dF/dp can be negative. Newton would
  // then step the wrong way, so the conductance replaces the derivative.
  return {F.value, F.slope > 0 ? F.slope : conductance.value, 0, conductance.value, 0};
}

/// Converts the aquifer's influx q, in m^3/s, to an outflow in kg/s, with the upstream density.
KOKKOS_INLINE_FUNCTION Flux aquifer_flux(const BoundaryFace& boundary, const FluidState& cell,
                                         Dual q) {
  const Dual rho = q.value > 0 ? Dual{boundary.aquifer_density, 0} : cell.density;
  const Dual entering = rho * q;
  return {-entering.value, -entering.slope, 0, -rho.value * q.slope, 0};
}

}  // namespace kernels

void compute_flows(const Model& model, const BoundaryFaces& faces, const ConstVector& pressure) {
  const kernels::ModelView<> cells(model, pressure);
  const auto all = view(faces.all);
  const auto cell = view(faces.cells);
  const auto offsets = view(faces.offsets);
  const auto by_cell = view(faces.by_cell);
  const auto outside = view(faces.outside);
  const auto J = view(faces.productivity);
  const auto influx = view(faces.influx);
  const auto inflow = view(faces.inflow);
  const auto thermal = view(faces.thermal);
  const auto fluxes = view(faces.fluxes);
  const auto outflow = view(faces.outflow);
  device::parallel_for(
      "flow::boundary_flows", range(model.space(), cell.size()), KOKKOS_LAMBDA(int c) {
        const FluidState state = cells.state(cell(c));
        Flux sum{};
        for (int m = offsets(c); m < offsets(c + 1); ++m) {
          const int k = by_cell(m);
          const double rho = all(k).aquifer_density;
          const bool open = !std::isnan(outside(k));
          influx(k) = open && rho > 0 ? J(k) * (outside(k) - (state.p - rho * state.G)) : 0;
          Flux F{};
          if (open && rho > 0) {
            F = kernels::aquifer_flux(all(k), state, {influx(k), -J(k)});
          } else if (open) {
            const Material& material = cells.materials(cells.material_of(cell(c)));
            const Fluid fluid =
                thermal.size() > 0 ? scaled(material.fluid, thermal(k)) : material.fluid;
            F = kernels::face_flux(all(k), material, state,
                                   fluid_state(fluid, outside(k), all(k).G));
          }
          inflow(k) = 0 - F.value;
          if (fluxes.size() > 0) fluxes(k) = F;
          sum = {sum.value + F.value, sum.by_pi + F.by_pi, 0, sum.conductance + F.conductance, 0};
        }
        outflow(c) = sum;
      });
}

void add_to_system(const BoundaryFaces& faces, const Step& step, const LinearSystem& system) {
  const auto cell = view(faces.cells);
  const auto outflow = view(faces.outflow);
  const auto dirichlet = view(step.dirichlet_pressure);
  const double dt = step.dt;
  const CsrView J(system.jacobian);
  const auto S = view(system.symmetric ? system.symmetric->values : Vector());
  const auto R = view(system.residual);
  const auto rhs = view(system.rhs);
  device::parallel_for(
      "flow::add_boundary", range(system.jacobian.space, cell.size()), KOKKOS_LAMBDA(int c) {
        const int i = cell(c);
        if (!std::isnan(dirichlet(i))) return;
        const int k = J.find(i, i);
        R(i) += dt * outflow(c).value;
        rhs(i) -= dt * outflow(c).value;
        J.values(k) += dt * outflow(c).by_pi;
        if (S.size() > 0) S(k) += dt * outflow(c).conductance;
      });
}

void add_to_inflow(const Space& space, const BoundaryFaces& faces, double dt,
                   const Vector& inflow) {
  const auto cell = view(faces.cells);
  const auto outflow = view(faces.outflow);
  const auto entered = view(inflow);
  device::parallel_for(
      "flow::boundary_inflow", range(space, cell.size()),
      KOKKOS_LAMBDA(int c) { entered(cell(c)) -= dt * outflow(c).value; });
}

}  // namespace flow3d
