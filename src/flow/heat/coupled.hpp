#pragma once

// Newton's system for pressure and temperature together. Row 2 i is the mass equation of node i,
// and row 2 i + 1 its energy equation; the unknowns are likewise dp and dT.

#include "flow/heat/energy.hpp"

namespace flow3d {

/// So that one norm can judge both, energy counts as the kg of water that it would warm by 100 K,
/// and a kelvin as a bar.
inline constexpr double joules_per_kg = 4e5;
inline constexpr double pascals_per_kelvin = 1e5;

/// A matrix with a block of 2 by 2 for each entry of that one. Collective.
Matrix make_coupled_matrix(const Matrix& pattern);

/// The largest |p| and |T|, which set the size of rounding errors.
struct Levels {
  double pressure, temperature;
};

/// Scales the blocks, takes the given pressures and temperatures out of them, and copies them into
/// the coupled system. A cell whose temperature is given leaves the W that hold it in `held`. Then
/// does for both equations what drop_rounding does, with the result in Pa. Collective.
double couple(const EnergyAssembly& assembly, const LinearSystem& mass, Levels levels,
              const LinearSystem& coupled, const Vector& held);

/// The two updates, in Pa and K, from the solution.
void split(const Space& space, const ConstVector& solution, const Temperatures& T, const Vector& dp,
           const Vector& dT);

/// Shortens each update that would take its temperature out of the range.
void confine(const Space& space, const ConstVector& temperature, Extremes allowed,
             const Vector& update);

}  // namespace flow3d
