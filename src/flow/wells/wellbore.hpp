#pragma once

// One well's equations, without friction. Element e has a pressure p_e, and a mass rate q_e through
// its upper end, positive downwards:
//
//     mass       V_e (rho_e - rho_e^n) + dt (q_(e+1) - q_e - sum Q) = 0
//     weight     p_(e-1) - p_e - (rho_(e-1) + rho_e) (G_(e-1) - G_e) / 2 = 0
//     control    BHP = target,   or   q_0 / rho* = target,   or   q_0 = 0
//
// Q is the flow from a cell into the element. The weight equations give every dp_e from dp_0, and
// the sum of the mass equations holds no q but q_0. So a well under rate control comes down to one
// row like a cell's, and one under BHP control to none.

#include "case/well.hpp"
#include "flow/laws.hpp"

namespace flow3d {

struct WellState {
  std::vector<double> p, q;
  Control control = Control::bhp;
  bool shut = false;       ///< Shut in by its schedule. Then p and q keep their last values.
  double resting_bhp = 0;  ///< Meanwhile, what a gauge would read.
  std::optional<double> temperature{};  ///< Only with heat.
};

/// A well's targets at one time.
struct WellTargets {
  double bhp;
  double rate;  ///< m^3/s, negative for a producer.
  bool shut;
};

WellTargets targets_at(const WellControls& controls, double time);

/// The well index of a perforation, and the state of the fluid in its cell.
struct PerforatedCell {
  double index;  ///< WI
  double p;
  double density;
  Dual mobility;
};

inline PerforatedCell perforated_cell(double index, const Fluid& fluid, double p) {
  const FluidState cell = fluid_state(fluid, p, 0);
  return {index, p, cell.density.value, cell.mobility};
}

/// G = g . x at the centre of element e.
inline double potential(const Well& well, const Vec3& gravity, int e) {
  return dot(gravity, well.centre(e));
}

/// G where the BHP is measured.
inline double reference_potential(const Well& well, const Vec3& gravity) {
  return gravity[2] * well.controls.reference_elevation;
}

double bottom_hole_pressure(const Well& well, const Vec3& gravity, const WellState& state);

/// The BHP of a still column of fluid, into which the perforations' flows add up to 0.
double resting_pressure(const Well& well, const Vec3& gravity,
                        const std::vector<PerforatedCell>& contacts);

inline double surface_density(const Well& well) {
  return density(well.surface_fluid.value_or(well.fluid), well.controls.surface()).value;
}

/// m^3/s, at the conditions in which its target is given.
double volume_rate(const Well& well, const WellState& state);

/// Throws if its rate is metered at the surface, and the fluid's law gives no density there.
void check_surface_density(const Well& well);

/// The same first guess as GEOS makes. It affects the answer, since it is also the state of the
/// fluid in the well before the first step.
WellState first_guess(const Well& well, const Vec3& gravity, Control control,
                      const WellTargets& targets, const std::vector<PerforatedCell>& contacts);

/// The control with the largest flow into the reservoir: rate for an injector, stopped otherwise.
inline Control most_inflow_control(const Well& well) {
  return well.controls.injector ? Control::rate : Control::stopped;
}

/// Q in kg/s, from the cell (i) into the element (j), for each perforation.
std::vector<Flux> perforation_flows(const Well& well, const Vec3& gravity, const WellState& state,
                                    const std::vector<PerforatedCell>& contacts);

/// Newton's equations for an open well, reduced to one unknown x.
struct ReducedWell {
  std::vector<Flux> flows;
  std::vector<double> gain, shift;     ///< dp_e = gain x + shift. Under BHP control, the gain is 0.
  std::vector<double> mass;            ///< The residuals of the mass equations, in kg.
  std::vector<double> storage;         ///< dm/dp of each element.
  double top_shift = 0, top_gain = 0;  ///< Under rate control, dq_0 = top_gain x + top_shift.

  /// Under rate control:  diagonal x - dt sum (dQ/dp_cell) dp_cell = rhs.
  double diagonal = 0;
  double rhs = 0;

  double drawdown = 0;     ///< The mean across its perforations, in Pa.
  double sensitivity = 0;  ///< |d rate / d pressure| of the well, in kg/(s Pa).
  double norm = 0;         ///< The largest of its residuals, each scaled as in GEOS.
};

/// Linearises the well's equations and eliminates all unknowns but x. An injector with a volume
/// target injects more mass as the pressure rises. Far from the solution that derivative can
/// reverse the update, so a step's first iteration leaves it out.
ReducedWell reduce(const Well& well, const Vec3& gravity, const WellTargets& targets, double dt,
                   const WellState& old, const WellState& state,
                   const std::vector<PerforatedCell>& contacts, bool first_iteration);

/// The update of p and q, from x and the update in each perforation's cell.
WellState substitute_back(const Well& well, const ReducedWell& reduced, double dt, Control control,
                          double x, const double* cell_updates);

/// A well flows at the rate that its BHP limit gives, but at no less than 0 and no more than its
/// target. This is the control that comes next if the update would break one of those limits.
///
/// In a closed reservoir without storage, two controls can give the same rate at different
/// pressures. Then the `rise` of its mean pressure in this step decides, as it would with a little
/// storage.
Control next_control(const Well& well, const Vec3& gravity, const WellTargets& targets,
                     const WellState& state, const WellState& update, double sensitivity,
                     double rise);

}  // namespace flow3d
