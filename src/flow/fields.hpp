#pragma once

// The initial fields on the host, and the mesh's departure from K-orthogonality.

#include <array>
#include <vector>

#include "case/case.hpp"
#include "flow/laws.hpp"
#include "mesh/sets.hpp"

namespace flow3d {

/// A field that is stored only once it departs from its usual value.
struct OptionalField {
  double usual = 1;
  std::vector<double> values{};

  double operator[](std::size_t i) const { return values.empty() ? usual : values[i]; }
};

/// The values that a run starts from, for each owned cell, on the host.
/// A cell that is not simulated has neither pore space nor permeability.
struct InitialFields {
  std::vector<double> pressure;                     ///< Pa
  std::vector<double> porosity;                     ///< At the rock's reference pressure.
  std::array<std::vector<double>, 3> permeability;  ///< k_0 along x, y and z.
  /// k_yz, k_xz and k_xy; in the end, each over the geometric mean of its two diagonal entries.
  std::array<OptionalField, 3> cross{{{0}, {0}, {0}}};
  OptionalField net_to_gross, temperature;
  OptionalField multiplier;  ///< The transmissibility multiplier of each cell side.

  Vec3 k0(int i) const { return {permeability[0][i], permeability[1][i], permeability[2][i]}; }
  Vec3 correlations(int i) const { return {cross[0][i], cross[1][i], cross[2][i]}; }
};

/// Applies, in order: the regions' defaults, the imported arrays, the initial values, the
/// hydrostatic equilibria and net-to-gross. Collective.
InitialFields make_initial_fields(const Mesh& mesh, const Case& input, EmptySets empty_sets);

/// Overwrites the pressure in the equilibrium's cells, and the temperature if it gives one.
/// Collective.
void equilibrate(const Mesh& mesh, const Case& input, const Equilibrium& equilibrium,
                 InitialFields& fields);

/// What a function can read of a cell, at time 0.
Arguments arguments_of(const Mesh& mesh, const InitialFields& fields, int cell);

/// The diagonal of the cell's permeability at the pressure p, in m^2.
inline Vec3 permeability_of(const Material& material, const InitialFields& fields, int cell,
                            double p) {
  return permeability(material, fields.k0(cell), fields.porosity[cell], p).value;
}

/// Restricts a mask of blocks to the simulated ones. An empty mask stands for all blocks.
std::vector<bool> simulated_blocks(const Case& input, std::vector<bool> blocks = {});

/// The same specification, for the simulated blocks alone.
Specification where_simulated(const Case& input, Specification entry);

/// A cell or a well's row that takes no part in the flow is given this region's laws, at its
/// fluid's reference pressure, where they are sure to be finite.
int first_simulated_region(const Case& input);

inline double idle_pressure(const Case& input) {
  return input.regions[first_simulated_region(input)].material.fluid.pressure;
}

/// A two-point flux is exact for every linear pressure only where the mesh is K-orthogonal: where
/// K n points along d, the way from the cell's centre to the face's. This is the angle between the
/// two, in degrees, over the inner sides of the simulated cells.
struct Skew {
  double mean = 0;
  double worst = 0;
  GlobalIndex worst_cell = -1;  ///< Its id, or -1 if there is no such side.

  /// The relative error of the fluxes in the energy norm, for a uniform gradient along x, y or z.
  /// Each side takes the permeability of its own cell for both cells.
  Vec3 flux_error{};
};

/// Collective.
Skew measure_skew(const Mesh& mesh, const InitialFields& fields, const Case& input);

}  // namespace flow3d
