#pragma once

// For files with kernels: the model and the pressure, as a kernel reads them.

#include "flow/model.hpp"
#include "runtime/views.hpp"

namespace flow3d::kernels {

/// With `uniform`, the model's only material travels with the kernel, and no cell looks it up.
template <bool uniform = false>
struct Cells {
  Cells(const Model& model, const ConstVector& pressure)
      : offsets(view(model.pattern.matrix.offsets)),
        columns(view(model.pattern.matrix.columns)),
        T(view(model.pattern.matrix.values)),
        pore_volume(view(model.pore_volume)),
        G(view(model.gravity_potential)),
        p(view(pressure)),
        materials(model.materials.data()),
        material_of(model.material.data()),
        only_material(model.only_material.value_or(Material())),
        fluidity(1 / only_material.fluid.viscosity) {}

  KOKKOS_FUNCTION Material material(int i) const {
    if (!uniform) return materials[material_of[i]];
    Material only = only_material;  // Its laws are linear, and so the compiler drops the others.
    only.fluid.density_law = only.fluid.viscosity_law = Law::linear;
    return only;
  }

  KOKKOS_FUNCTION Side side(int i) const {
    const Fluid fluid = material(i).fluid;
    if (!uniform || fluid.viscosibility != 0) return side_of(fluid, p(i), G(i));
    // This saves a division for each neighbour, which a consumer card is slow at.
    const Dual rho = density(fluid, p(i));
    return {p(i), G(i), rho, {rho.value * fluidity, rho.slope * fluidity}};
  }

  KOKKOS_FUNCTION Dual mass_gain(int i, double old_p) const {
    return flow3d::mass_gain(material(i), pore_volume(i), old_p, p(i));
  }

  View<const int> offsets, columns;
  View<const double> T, pore_volume, G, p;
  const Material* materials;
  const std::uint8_t* material_of;
  Material only_material;
  double fluidity;  ///< 1 / mu of that material.
};

}  // namespace flow3d::kernels
