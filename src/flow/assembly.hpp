#pragma once

// The discrete equations. Backward Euler, with one unknown p in each cell:
//
//     R_i = m_i(p) - m_i^n + dt (sum_j F_ij + q_i),     m = V phi rho,     in kg.
//
// A Dirichlet cell has D (p - given pressure) instead, D being the diagonal that it would have had.
// All functions are collective, and take pressures whose ghosts are up to date.

#include <optional>

#include "flow/model.hpp"

namespace flow3d {

/// All that the equations of one time step depend on, other than the model and the pressure.
struct Step {
  double dt;
  ConstVector old_pressure;
  ConstVector old_mass;
  ConstVector dirichlet_pressure;
  ConstVector withdrawal;
  TimeSpan span{};  ///< Its length is dt, except in the search for a steady state.
};

/// Newton's equations J dp = rhs for the free cells.
///
/// A Dirichlet cell's update is known, so its column is moved to the right-hand side, and its own
/// right-hand side is 0. That keeps J nearly symmetric, and the given pressures out of the linear
/// tolerance.
struct LinearSystem {
  Matrix jacobian;
  std::optional<Matrix> symmetric;  ///< J without the derivatives of mobility and density in F.
  Vector rhs;
  Vector residual;  ///< R in kg, for the cells' rows only.
};

LinearSystem make_linear_system(const Model& model, bool with_symmetric);

/// Keeps the row of a sealed cell without storage, or of a Dirichlet cell, solvable.
FLOW3D_PORTABLE double nonzero_diagonal(double diagonal) {
  return diagonal != 0 ? diagonal : 1e-15;
}

/// The first owned cell that has a source, but neither storage nor an open face.
std::optional<int> first_sealed_source(const Step& step, const LinearSystem& system);

void clear_well_rows(const Model& model, const LinearSystem& system);

/// Fills the cells' rows with their storage, fluxes and sources, and clears the wells'.
void assemble(const Model& model, const Step& step, const ConstVector& pressure,
              const LinearSystem& system);

/// Completes the solution of the system with the Dirichlet cells' updates.
void set_dirichlet_updates(const Space& space, const Step& step, const ConstVector& pressure,
                           const Vector& update);

/// Zeroes each R_i that the rounding of pressures as large as `level` could explain. Returns the
/// largest |rhs_i| / J_ii in Pa, over the cells in which it exceeds that rounding.
double drop_rounding(const LinearSystem& system, double level);

/// The first owned cell whose density or viscosity is not positive, or whose porosity is negative.
std::optional<int> first_unphysical_cell(const Model& model, const ConstVector& pressure);

/// The residual norm that GEOS uses. With s_i = max(m_i^n, min_normalizer), it is max |R_i| / s_i
/// over the cells with s_i > 0, or sqrt(sum R_i^2 / sum s_i).
double residual_norm(const Step& step, const LinearSystem& system,
                     const NewtonParameters& parameters);

void compute_mass(const Model& model, const ConstVector& pressure, const Vector& mass);

/// The kg/s that each Dirichlet cell passes to its neighbours by two-point fluxes.
void compute_passed_on(const Model& model, const Step& step, const ConstVector& pressure,
                       const Vector& passed_on);

/// Takes the kg that sources, faces and wells gave each cell in the step as `inflow`, and the kg/s
/// that a Dirichlet cell passed on as `held`. For those cells, it adds the kg that were needed to
/// hold the pressure to `inflow`, and leaves their rate in `held`.
void add_held_inflow(const Model& model, const Step& step, const ConstVector& pressure,
                     const Vector& held, const Vector& inflow);

}  // namespace flow3d
