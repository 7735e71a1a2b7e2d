#pragma once

// The physics of one cell and of one face, for kernels and for the host alike.

#include <algorithm>
#include <cmath>
#include <limits>

#include "case/materials.hpp"
#include "mesh/mesh.hpp"

namespace flow3d {

/// A quantity and its derivative by the cell's pressure.
struct Dual {
  double value;
  double slope;
};

FLOW3D_PORTABLE Dual operator*(Dual a, Dual b) {
  return {a.value * b.value, a.slope * b.value + a.value * b.slope};
}

FLOW3D_PORTABLE Dual operator/(Dual a, Dual b) {
  const double inverse = 1 / b.value;
  return {a.value * inverse, (a.slope - a.value * inverse * b.slope) * inverse};
}

/// reference (1 + coefficient dp)
FLOW3D_PORTABLE Dual linear_law(double reference, double coefficient, double dp) {
  return {reference * (1 + coefficient * dp), reference * coefficient};
}

FLOW3D_PORTABLE Dual by_law(Law law, double reference, double coefficient, double dp) {
  if (law == Law::linear) return linear_law(reference, coefficient, dp);
  const double value = reference * std::exp(coefficient * dp);
  return {value, coefficient * value};
}

/// kg/m^3
FLOW3D_PORTABLE Dual density(const Fluid& fluid, double p) {
  return by_law(fluid.density_law, fluid.density, fluid.compressibility, p - fluid.pressure);
}

/// Pa s
FLOW3D_PORTABLE Dual viscosity(const Fluid& fluid, double p) {
  return by_law(fluid.viscosity_law, fluid.viscosity, fluid.viscosibility, p - fluid.pressure);
}

/// Porosity or pore volume, from its value at the reference pressure.
FLOW3D_PORTABLE Dual pore_space(const PoreLaw& pores, double reference, double p) {
  return linear_law(reference, pores.compressibility, p - pores.pressure);
}

/// What a temperature T makes of a fluid. At any one T, a fluid follows its isothermal laws.
struct ThermalFactors {
  double density = 1;
  double viscosity = 1;
  double expansion = 0;  ///< -d ln(rho) / dT
  double thinning = 0;   ///< d ln(rho / mu) / dT
  double expanded = 0;   ///< rho(T^n) / rho(T) - 1, where T^n is that of the step's start.
};

FLOW3D_PORTABLE Fluid scaled(Fluid fluid, const ThermalFactors& factors) {
  fluid.density *= factors.density;
  fluid.viscosity *= factors.viscosity;
  return fluid;
}

FLOW3D_PORTABLE bool is_physical(const Fluid& fluid, double p) {
  return !(density(fluid, p).value <= 0 || viscosity(fluid, p).value <= 0);
}

/// The error of a pressure this large, after the few operations of a flux.
inline double rounding_of(double p) {
  return 16 * std::numeric_limits<double>::epsilon() * std::abs(p);
}

/// The pressure at which the first of the linear laws reaches zero.
inline double lowest_pressure(const Material& material) {
  const Fluid& fluid = material.fluid;
  const PoreLaw& pores = material.pores;
  const auto zero_of = [](Law law, double reference, double coefficient) {
    return law == Law::linear && coefficient > 0 ? reference - 1 / coefficient : -HUGE_VAL;
  };
  return std::max({zero_of(fluid.density_law, fluid.pressure, fluid.compressibility),
                   zero_of(fluid.viscosity_law, fluid.pressure, fluid.viscosibility),
                   zero_of(Law::linear, pores.pressure, pores.compressibility)});
}

/// m = V phi rho, in kg, from the pore volume at the reference pressure.
FLOW3D_PORTABLE double fluid_mass(const Material& material, double pore_volume, double p) {
  return pore_space(material.pores, pore_volume, p).value * density(material.fluid, p).value;
}

/// m(p) - m(old_p), with p - old_p factored out. Subtracting two large masses would leave rounding
/// noise, which a cell without storage cannot absorb.
FLOW3D_PORTABLE Dual mass_gain(const Material& material, double pore_volume, double old_p,
                               double p) {
  const Dual V = pore_space(material.pores, pore_volume, p);
  const Dual rho = density(material.fluid, p);
  const double slope = V.slope * rho.value + V.value * rho.slope;
  const double dp = p - old_p;
  if (material.fluid.density_law == Law::linear)
    return {dp * (slope - dp * V.slope * rho.slope), slope};
  const double rho_gain = -rho.value * std::expm1(-material.fluid.compressibility * dp);
  return {V.value * rho_gain + V.slope * dp * (rho.value - rho_gain), slope};
}

/// The diagonal of K in m^2, and its derivative by the pressure.
struct Permeability {
  Vec3 value;
  Vec3 slope;
};

/// What a face across that axis of a corner-point grid sees of K. With -1, K itself.
FLOW3D_PORTABLE Permeability along(const Permeability& K, int axis) {
  if (axis < 0) return K;
  const Vec3 ones{1, 1, 1};
  return {K.value[axis] * ones, K.slope[axis] * ones};
}

/// K(p), from the cell's k_0 and its porosity at the reference pressure.
FLOW3D_PORTABLE Permeability permeability(const Material& material, const Vec3& k0, double porosity,
                                          double p) {
  using Kind = PermeabilityLaw::Kind;
  const PermeabilityLaw& law = material.permeability;
  if (law.kind == Kind::carman_kozeny) {
    const Dual phi = pore_space(material.pores, porosity, p);
    const Dual solid{1 - phi.value, -phi.slope};
    const Dual factor = phi * phi * phi / (solid * solid);
    return {factor.value * k0, factor.slope * k0};
  }
  Permeability K{k0, {}};
  for (int c = 0; c < 3 && law.kind != Kind::constant; ++c) {
    if (k0[c] == 0) continue;
    if (law.kind == Kind::linear) {
      K.value[c] = at_least(k0[c] + law.a[c] * (p - law.pressure), law.limit);
      K.slope[c] = K.value[c] > law.limit ? law.a[c] : 0;
      continue;
    }
    const double fall = std::exp(-law.a[c] * (p - law.pressure));
    const double room = law.kind == Kind::hyperbolic ? 1 / law.limit : 0;
    K.value[c] = 1 / (room + (1 / k0[c] - room) * fall);
    K.slope[c] = law.a[c] * K.value[c] * (1 - room * K.value[c]);
  }
  return K;
}

/// K from its diagonal k along three axes, and the correlations K_ab / sqrt(k_a k_b) for ab = yz,
/// xz and xy.
FLOW3D_PORTABLE Tensor full_tensor(const Vec3& k, const Vec3& correlations, const Tensor& axes) {
  Tensor K{};
  for (int a = 0; a < 3; ++a) {
    for (int b = 0; b < 3; ++b)
      K[a][b] = a == b ? k[a] : correlations[3 - a - b] * std::sqrt(k[a] * k[b]);
  }
  return transpose(axes) * (K * axes);
}

/// t = A (d . K n) / |d|^2, in m^3, where d leads from the cell's centre to the face's.
FLOW3D_PORTABLE Dual half_transmissibility(const Face& face, const Vec3& centre,
                                           const Permeability& K) {
  const Vec3 d = face.centre - centre;
  Vec3 area = outward(face, centre);
  // On a face far from K-orthogonal, d stands in for the normal.
  if (dot(d, K.value * area) < 0) area = length(area) / length(d) * d;
  return {dot(d, K.value * area) / dot(d, d), dot(d, K.slope * area) / dot(d, d)};
}

/// The same for a full tensor, and a face whose centre is measured from the cell's.
FLOW3D_PORTABLE double half_transmissibility(const Face& face, const Tensor& K) {
  const Vec3& d = face.centre;
  const double t = dot(d, K * outward(face, {}));
  return (t >= 0 ? t : length(face.area) / length(d) * dot(d, K * d)) / dot(d, d);
}

struct Transmissibility {
  double value;
  double by_pi, by_pj;
};

/// T = t_i t_j / (t_i + t_j)
FLOW3D_PORTABLE Transmissibility in_series(Dual t_i, Dual t_j) {
  const double sum = t_i.value + t_j.value;
  if (sum == 0) return {0, 0, 0};
  return {t_i.value * t_j.value / sum, t_i.slope * (t_j.value / sum) * (t_j.value / sum),
          t_j.slope * (t_i.value / sum) * (t_i.value / sum)};
}

/// What a flux needs to know of the cell on one side.
struct FluidState {
  double p;
  double G;  ///< g . x at the centre, in m^2/s^2.
  Dual density;
  Dual mobility;  ///< rho / mu
};

FLOW3D_PORTABLE FluidState fluid_state(const Fluid& fluid, double p, double G) {
  const Dual rho = density(fluid, p);
  return {p, G, rho, rho / viscosity(fluid, p)};
}

struct Flux {
  double value;  ///< kg/s from i to j.
  double by_pi, by_pj;
  double conductance;  ///< lambda T: the symmetric part of both derivatives.
  double by_T;
  double weight = 0;  ///< Cell i's share in lambda.
};

/// F = lambda T Phi, with Phi = p_i - p_j - (rho_i + rho_j) (G_i - G_j) / 2.
///
/// The mobility lambda is the upstream cell's. As in GEOS, the two cells' mobilities are blended in
/// a thin band around Phi = 0, and the derivatives treat the blending weight as constant.
FLOW3D_PORTABLE Flux two_point_flux(double T, const FluidState& i, const FluidState& j) {
  const double rho = 0.5 * (i.density.value + j.density.value);
  const double dG = i.G - j.G;
  const double Phi = i.p - j.p - rho * dG;

  const double level = at_least(std::fabs(i.p - rho * i.G), std::fabs(j.p - rho * j.G));
  const double band = at_least(1e-8 * T * level, 2.2e-16);
  double w = Phi > 0 ? 1 : 0;
  if (std::fabs(T * Phi) < band) w = 0.5 + T * Phi / (2 * band);
  const double lambda = w * i.mobility.value + (1 - w) * j.mobility.value;

  return {lambda * T * Phi,
          T * (lambda * (1 - 0.5 * i.density.slope * dG) + w * i.mobility.slope * Phi),
          T * (lambda * (-1 - 0.5 * j.density.slope * dG) + (1 - w) * j.mobility.slope * Phi),
          lambda * T,
          lambda * Phi,
          w};
}

}  // namespace flow3d
