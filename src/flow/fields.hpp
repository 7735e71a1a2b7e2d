#pragma once

#include <array>
#include <vector>

#include "mesh/sets.hpp"

namespace flow3d {

/// The values that a run starts from, for each owned cell, on the host.
struct InitialFields {
  std::vector<double> pressure;                     ///< Pa
  std::vector<double> porosity;                     ///< At the rock's reference pressure.
  std::array<std::vector<double>, 3> permeability;  ///< m^2, along x, y and z.
};

/// The models' defaults, then the initial values in order, then net-to-gross. Collective.
InitialFields make_initial_fields(const Mesh& mesh, const Case& input, EmptySets empty_sets);

}  // namespace flow3d
