#pragma once

// What the temperature T does to fluid and rock, for kernels and for the host alike.

#include "case/well.hpp"
#include "flow/laws.hpp"

namespace flow3d {

/// A ThermalFluid whose knots may be on the device.
struct FluidLaw {
  double temperature;
  double expansion;
  const Knot* knots;
  int count;
};

inline FluidLaw law_of(const ThermalFluid& fluid) {
  return {fluid.temperature, fluid.expansion, fluid.viscosity.data(),
          static_cast<int>(fluid.viscosity.size())};
}

/// Linear between the knots and constant beyond them, with its derivative by T.
FLOW3D_PORTABLE Dual viscosity_factor(const FluidLaw& law, double T) {
  if (law.count == 0) return {1, 0};
  int low = 0;
  int high = law.count - 1;
  if (T <= law.knots[low].temperature) return {law.knots[low].value, 0};
  if (T >= law.knots[high].temperature) return {law.knots[high].value, 0};
  while (high - low > 1) {
    const int middle = (low + high) / 2;
    (law.knots[middle].temperature < T ? low : high) = middle;
  }
  const Knot& a = law.knots[low];
  const Knot& b = law.knots[high];
  const double slope = (b.value - a.value) / (b.temperature - a.temperature);
  return {a.value + slope * (T - a.temperature), slope};
}

/// The density falls as exp(-beta (T - T_0)).
FLOW3D_PORTABLE ThermalFactors thermal_factors(const FluidLaw& law, double T, double old_T) {
  const double beta = law.expansion;
  const Dual mu = viscosity_factor(law, T);
  return {std::exp(-beta * (T - law.temperature)), mu.value, beta, -beta - mu.slope / mu.value,
          std::expm1(beta * (T - old_T))};
}

inline Fluid at_temperature(const Fluid& fluid, const ThermalFluid& thermal, double T) {
  if (thermal.expansion == 0 && thermal.viscosity.empty()) return fluid;
  return scaled(fluid, thermal_factors(law_of(thermal), T, T));
}

/// The same well, filled with fluid of that temperature, if it has one.
inline Well at_temperature(Well well, std::optional<double> T) {
  if (!T) return well;
  well.surface_fluid =
      at_temperature(well.fluid, well.thermal,
                     well.controls.surface_temperature.value_or(well.thermal.temperature));
  well.fluid = at_temperature(well.fluid, well.thermal, *T);
  return well;
}

/// J/kg
FLOW3D_PORTABLE double enthalpy(const Enthalpy& law, double T) {
  return law.reference + law.capacity * (T - law.temperature);
}

/// J for each m^3 of grains.
FLOW3D_PORTABLE double rock_energy(const RockEnergy& law, double T) {
  const double dT = T - law.temperature;
  return law.reference + (law.capacity + law.slope * dT) * dT;
}

/// (U(a) - U(b)) / (a - b), which is dU/dT if a = b.
FLOW3D_PORTABLE double rock_capacity(const RockEnergy& law, double a, double b) {
  return law.capacity + law.slope * (a + b - 2 * law.temperature);
}

/// The share of a cell that its grains fill. They neither come nor go, so it keeps its first value.
inline double solid_fraction(const PoreLaw& pores, double porosity, double initial_pressure) {
  return std::max(1 - pore_space(pores, porosity, initial_pressure).value, 0.0);
}

/// Fourier's law is Darcy's, with the temperature for the pressure and the conductivity for the
/// permeability. This is the material that says so.
inline Material as_conductor(const Conductivity& law) {
  constexpr double least = 0.01;  // W/(m K)
  const bool varies = length(law.slope) > 0;
  using Kind = PermeabilityLaw::Kind;
  return {{}, {}, {varies ? Kind::linear : Kind::constant, law.slope, law.temperature, least}};
}

}  // namespace flow3d
