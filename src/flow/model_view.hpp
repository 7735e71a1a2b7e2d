#pragma once

// For files with kernels: the model and the pressure, as a kernel reads them.

#include "flow/model.hpp"
#include "sparse/csr_view.hpp"

namespace flow3d::kernels {

/// With `uniform`, the model's only material is captured by value, which saves a look-up per cell.
template <bool uniform = false>
struct ModelView {
  ModelView(const Model& model, const ConstVector& pressure)
      : T(model.pattern.matrix),
        pore_volume(view(model.pore_volume)),
        G(view(model.gravity_potential)),
        p(view(pressure)),
        materials(view(model.materials)),
        material_of(view(model.material)),
        thermal(view(model.thermal)),
        only_material(model.only_material.value_or(Material())),
        fluidity(1 / only_material.fluid.viscosity) {}

  KOKKOS_FUNCTION Material material(int i) const {
    if (!uniform) {
      Material own = materials(material_of(i));
      if (thermal.size() > 0) own.fluid = scaled(own.fluid, thermal(i));
      return own;
    }
    Material only = only_material;  // Its laws are linear, and so the compiler drops the others.
    only.fluid.density_law = only.fluid.viscosity_law = Law::linear;
    return only;
  }

  KOKKOS_FUNCTION FluidState state(int i) const {
    const Fluid fluid = material(i).fluid;
    if (!uniform || fluid.viscosibility != 0) return fluid_state(fluid, p(i), G(i));
    // This saves a division for each neighbour; consumer GPUs divide slowly in double precision.
    const Dual rho = density(fluid, p(i));
    return {p(i), G(i), rho, {rho.value * fluidity, rho.slope * fluidity}};
  }

  KOKKOS_FUNCTION Dual mass_gain(int i, double old_p) const {
    Dual gain = flow3d::mass_gain(material(i), pore_volume(i), old_p, p(i));
    if (!uniform && thermal.size() > 0)
      gain.value -= thermal(i).expanded * fluid_mass(material(i), pore_volume(i), old_p);
    return gain;
  }

  CsrView T;  ///< The transmissibilities.
  View<const double> pore_volume, G, p;
  View<const Material> materials;
  View<const std::uint8_t> material_of;
  View<const ThermalFactors> thermal;
  Material only_material;
  double fluidity;  ///< 1 / mu of that material.
};

}  // namespace flow3d::kernels
