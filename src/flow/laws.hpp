#pragma once

// The physics of one cell and of one face, for kernels and for the host alike.

#include <algorithm>
#include <cmath>

#include "deck/case.hpp"
#include "mesh/mesh.hpp"

namespace flow3d {

/// A quantity and its derivative by the cell's pressure.
struct Dual {
  double value;
  double slope;
};

FLOW3D_PORTABLE Dual operator/(Dual a, Dual b) {
  const double inverse = 1 / b.value;
  return {a.value * inverse, (a.slope - a.value * inverse * b.slope) * inverse};
}

/// reference (1 + coefficient dp)
FLOW3D_PORTABLE Dual linear_law(double reference, double coefficient, double dp) {
  return {reference * (1 + coefficient * dp), reference * coefficient};
}

/// kg/m^3
FLOW3D_PORTABLE Dual density(const Fluid& fluid, double p) {
  return linear_law(fluid.density, fluid.compressibility, p - fluid.pressure);
}

/// Pa s
FLOW3D_PORTABLE Dual viscosity(const Fluid& fluid, double p) {
  return linear_law(fluid.viscosity, fluid.viscosibility, p - fluid.pressure);
}

/// Porosity or pore volume, from its value at the reference pressure.
FLOW3D_PORTABLE Dual pore_space(const PoreLaw& pores, double reference, double p) {
  return linear_law(reference, pores.compressibility, p - pores.pressure);
}

struct Material {
  Fluid fluid;
  PoreLaw pores;
};

/// The pressure at which the first of the linear laws reaches zero.
inline double lowest_pressure(const Fluid& fluid, const PoreLaw& pores) {
  const auto zero_of = [](double reference, double coefficient) {
    return coefficient > 0 ? reference - 1 / coefficient : -HUGE_VAL;
  };
  return std::max({zero_of(fluid.pressure, fluid.compressibility),
                   zero_of(fluid.pressure, fluid.viscosibility),
                   zero_of(pores.pressure, pores.compressibility)});
}

/// m = V phi rho, in kg, from the pore volume at the reference pressure.
FLOW3D_PORTABLE double fluid_mass(const Material& material, double pore_volume, double p) {
  return pore_space(material.pores, pore_volume, p).value * density(material.fluid, p).value;
}

/// m(p) - m(old_p). Both laws are linear, so the difference of the pressures factors out; that of
/// two large masses would leave rounding noise, which a cell without storage cannot absorb.
FLOW3D_PORTABLE Dual mass_gain(const Material& material, double pore_volume, double old_p,
                               double p) {
  const Dual V = pore_space(material.pores, pore_volume, p);
  const Dual rho = density(material.fluid, p);
  const double slope = V.slope * rho.value + V.value * rho.slope;
  const double dp = p - old_p;
  return {dp * (slope - dp * V.slope * rho.slope), slope};
}

/// t = A (d . K n) / |d|^2, in m^3, where d leads from the cell's centre to the face's.
FLOW3D_PORTABLE double half_transmissibility(const Face& face, const Vec3& centre, const Vec3& K) {
  const Vec3 d = face.centre - centre;
  const Vec3 outward = dot(d, face.area) < 0 ? -1 * face.area : face.area;
  const double t = dot(d, K * outward) / dot(d, d);
  // On a face far from K-orthogonal, d stands in for the normal.
  return t >= 0 ? t : length(outward) * dot(d, K * d) / (dot(d, d) * length(d));
}

FLOW3D_PORTABLE double in_series(double t_i, double t_j) {
  return t_i + t_j > 0 ? t_i * t_j / (t_i + t_j) : 0;
}

/// What a flux needs to know of the cell on one side.
struct Side {
  double p;
  double G;  ///< g . x at the centre, in m^2/s^2.
  Dual density;
  Dual mobility;  ///< rho / mu
};

FLOW3D_PORTABLE Side side_of(const Fluid& fluid, double p, double G) {
  const Dual rho = density(fluid, p);
  // The same bits either way, but the first division can be moved out of a loop.
  if (fluid.viscosibility == 0) return {p, G, rho, rho / Dual{fluid.viscosity, 0}};
  return {p, G, rho, rho / viscosity(fluid, p)};
}

struct Flux {
  double value;  ///< kg/s from i to j.
  double by_pi, by_pj;
  double conductance;  ///< lambda T: the symmetric part of both derivatives.
};

/// F = lambda T Phi, with Phi = p_i - p_j - (rho_i + rho_j) (G_i - G_j) / 2.
///
/// The mobility lambda is the upstream cell's. As in GEOS, the two are blended in a thin band
/// around Phi = 0, and the derivatives leave out that of the weight.
FLOW3D_PORTABLE Flux two_point_flux(double T, const Side& i, const Side& j) {
  const double rho = 0.5 * (i.density.value + j.density.value);
  const double dG = i.G - j.G;
  const double Phi = i.p - j.p - rho * dG;

  const double level = std::fmax(std::fabs(i.p - rho * i.G), std::fabs(j.p - rho * j.G));
  const double band = std::fmax(1e-8 * T * level, 2.2e-16);
  double w = Phi > 0 ? 1 : 0;
  if (std::fabs(T * Phi) < band) w = 0.5 + T * Phi / (2 * band);
  const double lambda = w * i.mobility.value + (1 - w) * j.mobility.value;

  return {lambda * T * Phi,
          T * (lambda * (1 - 0.5 * i.density.slope * dG) + w * i.mobility.slope * Phi),
          T * (lambda * (-1 - 0.5 * j.density.slope * dG) + (1 - w) * j.mobility.slope * Phi),
          lambda * T};
}

}  // namespace flow3d
