#pragma once

// What a case with heat adds. flow/heat/laws.hpp has the laws. Temperatures may be in K or in
// degrees Celsius, since only their differences count.

#include <optional>
#include <string>
#include <vector>

#include "core/vec3.hpp"

namespace flow3d {

struct Knot {
  double temperature;
  double value;
};

/// How a Fluid changes away from its reference temperature. By default it does not.
struct ThermalFluid {
  double temperature = 0;
  double expansion = 0;           ///< beta, in 1/K.
  std::vector<Knot> viscosity{};  ///< Factors on the Fluid's, by ascending temperature.
};

/// h = reference + capacity (T - temperature), in J/kg. It is the internal energy too.
struct Enthalpy {
  double temperature = 0;
  double reference = 0;
  double capacity = 0;
};

/// U = reference + (capacity + slope dT) dT with dT = T - temperature, in J for each m^3 of grains.
struct RockEnergy {
  double temperature = 0;
  double reference = 0;
  double capacity = 0;
  double slope = 0;
};

/// Of the rock with its fluid: reference + slope (T - temperature), in W/(m K).
struct Conductivity {
  double temperature = 0;
  Vec3 reference{};
  Vec3 slope{};
};

struct ThermalMaterial {
  ThermalFluid fluid;
  RockEnergy rock;
  Conductivity conductivity;
  std::string rock_name, conductivity_name;  ///< They prefix the fields' names.
};

}  // namespace flow3d
