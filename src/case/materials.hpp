#pragma once

// The constants of the laws for fluid and rock. flow/laws.hpp has the laws.

#include "core/vec3.hpp"

namespace flow3d {

/// With x = coefficient (p - pressure), a reference value is multiplied by 1 + x or by exp(x).
enum class Law { linear, exponential };

/// The density's coefficient is the compressibility, and the viscosity's the viscosibility.
struct Fluid {
  double pressure = 0;
  double density = 1000;
  double compressibility = 0;
  double viscosity = 0.001;
  double viscosibility = 0;
  Law density_law = Law::linear;
  Law viscosity_law = Law::linear;

  bool is_linear() const { return density_law == Law::linear && viscosity_law == Law::linear; }
};

/// phi = phi_ref (1 + compressibility (p - pressure)), with phi_ref given for each cell.
struct PoreLaw {
  double pressure = 0;
  double compressibility = 0;
};

/// How each component of the permeability follows from a cell's k_0, with dp = p - pressure.
struct PermeabilityLaw {
  enum class Kind {
    constant,       ///< k = k_0
    carman_kozeny,  ///< k = k_0 phi^3 / (1 - phi)^2
    exponential,    ///< k = k_0 exp(a dp)
    hyperbolic,     ///< k = limit / (1 + (limit / k_0 - 1) exp(-a dp))
    linear          ///< k = max(limit, k_0 + a dp). Only a thermal conductivity has this law.
  };

  Kind kind = Kind::constant;
  Vec3 a{};
  double pressure = 0;
  double limit = 1;
};

struct Material {
  Fluid fluid;
  PoreLaw pores;
  PermeabilityLaw permeability;
};

}  // namespace flow3d
