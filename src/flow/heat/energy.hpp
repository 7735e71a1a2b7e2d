#pragma once

// The energy equation. A cell holds E = m h + V_s U, in J, and conservation asks that
//
//     E_i - E_i^n + dt sum_j (F_ij h_upstream + K_ij (T_i - T_j)) = 0,
//
// where K is the thermal conductance. What is assembled is that, less h_i times the mass equation:
//
//     R_i = (m_i^n c + V_s C) (T_i - T_i^n) + dt sum_j (c max(-F_ij, 0) + K_ij) (T_i - T_j).
//
// It has the same solutions. But it holds only differences of temperature, so it is the same in K
// and in degrees Celsius, and with the fluxes fixed it has an M-matrix.

#include "flow/boundary.hpp"
#include "flow/heat/laws.hpp"

namespace flow3d {

struct RegionLaws {
  FluidLaw fluid;
  RockEnergy rock;
  Vec3 conductivity;
};

/// What the energy equation needs besides the Model, on the device.
struct ThermalModel {
  Enthalpy enthalpy;
  Array<Knot> knots;
  Array<RegionLaws> laws;

  /// Its transmissibilities are the K_ij in W/K, and its pore volumes the V_s. See as_conductor.
  Model conduction;

  Vector initial;      ///< The temperature of each cell; NaN if it is not simulated.
  double storage = 1;  ///< A factor on all heat capacities.
};

/// Collective.
ThermalModel make_thermal_model(const Model& model, const Mesh& mesh, const InitialFields& fields,
                                const Case& input, const std::vector<Completion>& completions);

/// The temperatures of one time step, for each column.
struct Temperatures {
  Vector old, trial;
  Vector given;  ///< NaN where it is free.
};

/// The three blocks that heat adds to Newton's system, on the pattern of the mass equations.
struct EnergySystem {
  /// By the temperatures. Its symmetric part is the M-matrix, which advection makes unsymmetric.
  LinearSystem energy;
  Matrix energy_by_pressure, mass_by_temperature;
};

/// What the kernels of one assembly work on.
struct EnergyAssembly {
  const Model& model;
  const ThermalModel& thermal;
  const Step& step;
  ConstVector pressure;
  const Temperatures& T;
  const EnergySystem& system;
};

/// Brings the model's thermal factors up to the trial temperatures.
void set_factors(const Model& model, const ThermalModel& thermal, const Temperatures& T);

/// The same for the fluid behind the faces.
void set_factors(const Model& model, const ThermalModel& thermal, const BoundaryFaces& faces);

/// Fills the cells' rows with their storage, advection and conduction, and clears the wells'.
void assemble_cells(const EnergyAssembly& assembly);

/// Adds what crosses the faces, and finds the W that enter through each, by flow and by conduction.
void add_faces(const EnergyAssembly& assembly, const BoundaryFaces& faces, const Vector& advected,
               const Vector& conducted);

/// Adds the fluid that a source injects. Returns the W that it brings to this rank's cells.
double add_source(const EnergyAssembly& assembly, const ConditionValues& withdrawal,
                  std::optional<double> temperature);

/// E for each cell, and the scale of its residual: |E|, but at least the J of one kelvin.
void compute_energy(const Model& model, const ThermalModel& thermal, const ConstVector& mass,
                    const ConstVector& T, const Vector& energy, const Vector& scale);

/// Widens the range to hold this rank's values, but for those where `mask` is NaN.
void widen(const Space& space, const ConstVector& values, const ConstVector& mask, Extremes& range);

}  // namespace flow3d
