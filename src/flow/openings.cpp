// The kernels of the boundary. One thread takes all the openings of one cell.

#include "flow/boundary.hpp"
#include "flow/cells.hpp"
#include "runtime/loops.hpp"

namespace flow3d {
namespace kernels {

/// F = lambda M t Phi, with the mobility of the cell's fluid upstream.
KOKKOS_INLINE_FUNCTION Flux face_flux(const Opening& opening, const Material& material,
                                      const Side& cell, double p_face) {
  const Side face = side_of(material.fluid, p_face, opening.G);
  const Dual t = half_transmissibility(
      opening.face, opening.centre, permeability(material, opening.k0, opening.porosity, cell.p));
  const double dG = cell.G - face.G;
  const double Phi = cell.p - face.p - 0.5 * (cell.density.value + face.density.value) * dG;
  const Dual lambda = Phi >= 0 ? cell.mobility : Dual{face.mobility.value, 0};
  const Dual conductance = Dual{opening.multiplier, 0} * lambda * t;
  const Dual F = conductance * Dual{Phi, 1 - 0.5 * cell.density.slope * dG};
  // Where the permeability falls steeply, a lower pressure can draw in less. Newton would then head
  // the wrong way, so it takes the permeability for fixed.
  return {F.value, F.slope > 0 ? F.slope : conductance.value, 0, conductance.value, 0};
}

/// From the m^3/s that enter.
KOKKOS_INLINE_FUNCTION Flux aquifer_flux(const Opening& opening, const Side& cell, Dual q) {
  const Dual rho = q.value > 0 ? Dual{opening.aquifer_density, 0} : cell.density;
  const Dual entering = rho * q;
  return {-entering.value, -entering.slope, 0, -rho.value * q.slope, 0};
}

}  // namespace kernels

void compute_flows(const Model& model, const Openings& openings, const ConstVector& pressure) {
  const kernels::Cells<> cells(model, pressure);
  const Opening* all = openings.all.data();
  const int* cell = openings.cells.data();
  const int* offsets = openings.offsets.data();
  const int* by_cell = openings.by_cell.data();
  const double* outside = openings.outside.data();
  const double* J = openings.productivity.data();
  double* influx = openings.influx.data();
  Flux* outflow = openings.outflow.data();
  for_each(
      "flow::openings", static_cast<int>(openings.cells.size()), KOKKOS_LAMBDA(int c) {
        const Side side = cells.side(cell[c]);
        Flux sum{};
        for (int m = offsets[c]; m < offsets[c + 1]; ++m) {
          const int k = by_cell[m];
          const double rho = all[k].aquifer_density;
          const bool open = !std::isnan(outside[k]);
          influx[k] = open && rho > 0 ? J[k] * (outside[k] - (side.p - rho * side.G)) : 0;
          if (!open) continue;
          const Flux F =
              rho > 0 ? kernels::aquifer_flux(all[k], side, {influx[k], -J[k]})
                      : kernels::face_flux(all[k], cells.material(cell[c]), side, outside[k]);
          sum = {sum.value + F.value, sum.by_pi + F.by_pi, 0, sum.conductance + F.conductance, 0};
        }
        outflow[c] = sum;
      });
}

void add_to_system(const Openings& openings, const Step& step, const LinearSystem& system) {
  const int* cell = openings.cells.data();
  const Flux* outflow = openings.outflow.data();
  const double* pin = step.pinned_pressure.data();
  const double dt = step.dt;
  const int* offsets = system.jacobian.offsets.data();
  const int* columns = system.jacobian.columns.data();
  double* J = system.jacobian.values.data();
  double* S = system.symmetric ? system.symmetric->values.data() : nullptr;
  double* R = system.residual.data();
  double* rhs = system.rhs.data();
  for_each(
      "flow::add_openings", static_cast<int>(openings.cells.size()), KOKKOS_LAMBDA(int c) {
        const int i = cell[c];
        if (!std::isnan(pin[i])) return;
        int k = offsets[i];
        while (columns[k] != i) ++k;
        R[i] += dt * outflow[c].value;
        rhs[i] -= dt * outflow[c].value;
        J[k] += dt * outflow[c].by_pi;
        if (S != nullptr) S[k] += dt * outflow[c].conductance;
      });
}

void add_to_inflow(const Openings& openings, const Step& step, const Vector& inflow) {
  const int* cell = openings.cells.data();
  const Flux* outflow = openings.outflow.data();
  const double* pin = step.pinned_pressure.data();
  const double dt = step.dt;
  double* entered = inflow.data();
  for_each(
      "flow::opening_inflow", static_cast<int>(openings.cells.size()), KOKKOS_LAMBDA(int c) {
        if (std::isnan(pin[cell[c]])) entered[cell[c]] -= dt * outflow[c].value;
      });
}

}  // namespace flow3d
