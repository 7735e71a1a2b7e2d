#include "flow/wells/wellbore.hpp"

#include <fmt/format.h>

#include <limits>
#include <numeric>

#include "core/log.hpp"

namespace flow3d {
namespace {

/// The BHP: the top element's pressure p_0, carried hydrostatically to the reference elevation.
Dual bhp_from(const Well& well, const Vec3& gravity, double p_0) {
  const Dual rho = density(well.fluid, p_0);
  const double dG = reference_potential(well, gravity) - potential(well, gravity, 0);
  return {p_0 + rho.value * dG, 1 + rho.slope * dG};
}

/// rho*, the density that converts the mass rate to the volume rate of the well's target.
Dual metered_density(const Well& well, double p_0) {
  if (!well.controls.rate_at_surface) return density(well.fluid, p_0);
  return {surface_density(well), 0};
}

/// norm = max(norm, |residual| / scale). A NaN counts as infinite, and a scale of 0 as 1.
void raise_norm(double residual, double scale, double& norm) {
  const double scaled = std::abs(residual) / (scale > 0 ? scale : 1);
  norm = std::isnan(scaled) ? HUGE_VAL : std::max(norm, scaled);
}

/// Returns 0 for a pressure difference within the rounding error of p. In a very short step, the
/// mass that corresponds to that error would amount to a large rate.
double beyond_rounding(double difference, double p) {
  return std::abs(difference) <= rounding_of(p) ? 0 : difference;
}

void reduce_control(const Well& well, const Vec3& gravity, const WellTargets& targets,
                    const WellState& state, ReducedWell& reduced) {
  if (state.control == Control::bhp) {
    const Dual bhp = bhp_from(well, gravity, state.p[0]);
    reduced.shift[0] =
        beyond_rounding(targets.bhp - bhp.value, std::max(state.p[0], bhp.value)) / bhp.slope;
    return raise_norm(bhp.value - targets.bhp, targets.bhp, reduced.norm);
  }
  const Dual rho = metered_density(well, state.p[0]);
  const double rate = state.q[0] / rho.value;
  reduced.gain[0] = 1;
  const double target = state.control == Control::rate ? targets.rate : 0;
  reduced.top_shift = target != 0 ? rho.value * (target - rate) : -state.q[0];
  reduced.top_gain = target != 0 ? rate * rho.slope : 0;
  raise_norm(rate - target, std::abs(targets.rate), reduced.norm);
}

void reduce_weights(const Well& well, const Vec3& gravity, const WellTargets& targets,
                    const WellState& state, ReducedWell& reduced) {
  for (int e = 1; e < well.elements(); ++e) {
    const Dual above = density(well.fluid, state.p[e - 1]);
    const Dual below = density(well.fluid, state.p[e]);
    const double half = 0.5 * (potential(well, gravity, e - 1) - potential(well, gravity, e));
    const double R = beyond_rounding(
        state.p[e - 1] - state.p[e] - (above.value + below.value) * half, state.p[e]);
    const double by_above = 1 - above.slope * half;
    const double by_below = 1 + below.slope * half;
    reduced.gain[e] = by_above * reduced.gain[e - 1] / by_below;
    reduced.shift[e] = (R + by_above * reduced.shift[e - 1]) / by_below;
    raise_norm(R, targets.bhp, reduced.norm);
  }
}

/// Closes the perforations with crossflow. If all have it, the one with the least reverse drawdown
/// stays open, so that the well's pressure is still tied to a cell's; the well then stops.
void close_against_crossflow(const Well& well, std::vector<Flux>& flows) {
  const auto forward_drawdown = [&](const Flux& Q) {
    return Q.conductance > 0 ? (well.controls.injector ? -1 : 1) * Q.value / Q.conductance
                             : -HUGE_VAL;
  };
  const auto best = std::max_element(flows.begin(), flows.end(), [&](const Flux& a, const Flux& b) {
    return forward_drawdown(a) < forward_drawdown(b);
  });
  for (Flux& Q : flows) {
    if (&Q != &*best && forward_drawdown(Q) < 0) Q = {};
  }
}

}  // namespace

WellTargets targets_at(const WellControls& controls, double time) {
  const double rate = value_at(controls.rate, time);
  const bool shut =
      rate == 0 || value_at(controls.status, time) < std::numeric_limits<double>::epsilon();
  return {value_at(controls.bhp, time), controls.injector ? rate : -rate, shut};
}

double bottom_hole_pressure(const Well& well, const Vec3& gravity, const WellState& state) {
  return bhp_from(well, gravity, state.p[0]).value;
}

// Each sweep gains the factor compressibility times the column's weight, which is far below 1.
double resting_pressure(const Well& well, const Vec3& gravity,
                        const std::vector<PerforatedCell>& contacts) {
  constexpr int sweeps = 12;
  const auto rho = [&](double p) { return density(well.fluid, p).value; };
  std::vector<double> p(well.elements(), contacts.front().p);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (int e = 1; e < well.elements(); ++e)
      p[e] = p[e - 1] + (rho(p[e - 1]) + rho(p[e])) / 2 *
                            (potential(well, gravity, e) - potential(well, gravity, e - 1));
    double flow = 0;
    double conductance = 0;
    for (std::size_t k = 0; k < contacts.size(); ++k) {
      const int e = well.perforations[k].element;
      const double dG = dot(gravity, well.perforations[k].point) - potential(well, gravity, e);
      const double weight = contacts[k].index * contacts[k].mobility.value;
      flow += weight * (contacts[k].p - p[e] - rho(p[e]) * dG);
      conductance += weight;
    }
    for (double& each : p) each += conductance > 0 ? flow / conductance : 0;
  }
  return bhp_from(well, gravity, p[0]).value;
}

double volume_rate(const Well& well, const WellState& state) {
  return state.q[0] / metered_density(well, state.p[0]).value;
}

void check_surface_density(const Well& well) {
  const double surface = well.controls.surface();
  if (surface_density(well) > 0) return;
  const std::string fault =
      fmt::format("the linear law of '{}' gives no positive density at the surface, at {:g} Pa",
                  well.fluid_name, surface);
  if (well.controls.rate_at_surface) {
    throw bad_input(well.where, fault +
                                    "; lower its compressibility or its referencePressure, "
                                    "or set useSurfaceConditions to 0");
  }
  warn("{}: {}, so wells.csv has no surface rate", to_string(well.where), fault);
}

WellState first_guess(const Well& well, const Vec3& gravity, Control control,
                      const WellTargets& targets, const std::vector<PerforatedCell>& contacts) {
  double rho = 0;
  for (const PerforatedCell& contact : contacts) {
    // A cold column is heavier than the fluid in its cells.
    const double own =
        well.thermal.expansion > 0 ? density(well.fluid, contact.p).value : contact.density;
    rho += own / static_cast<double>(contacts.size());
  }
  const double G = reference_potential(well, gravity);

  // Under rate control, the BHP is guessed from the cell perforated nearest the reference
  // elevation.
  const double factor = 1 + (well.controls.injector ? 1 : -1) * well.controls.first_drawdown;
  std::pair nearest{HUGE_VAL, 0.0};
  for (std::size_t k = 0; k < contacts.size(); ++k) {
    const double dG = G - dot(gravity, well.perforations[k].point);
    nearest = std::min(nearest, {std::abs(dG), factor * contacts[k].p + rho * dG});
  }
  const double bhp = control == Control::bhp ? targets.bhp : nearest.second;

  WellState state{{}, {}, control, targets.shut};
  for (int e = 0; e < well.elements(); ++e) {
    const double p = state.p.emplace_back(bhp + rho * (potential(well, gravity, e) - G));
    if (!(p > 0)) {
      throw bad_input(
          well.where,
          fmt::format(
              "'{}' would start at {:g} Pa in its element at z = {:g} m, from a BHP of {:g} Pa; "
              "as in GEOS, that must be positive. Check referenceElevation, targetBHP "
              "and the initial pressure",
              well.name, p, well.centre(e)[2], bhp));
    }
    const double q = targets.rate * density(well.fluid, p).value;
    state.q.push_back(control == Control::rate ? q : std::clamp(0.1 * q, -1e3, 1e3));
  }
  return state;
}

// Q = WI lambda Delta, with Delta = p_cell - p_e - rho_e (G_perforation - G_e), and lambda
// upstream.
std::vector<Flux> perforation_flows(const Well& well, const Vec3& gravity, const WellState& state,
                                    const std::vector<PerforatedCell>& contacts) {
  std::vector<Flux> flows(contacts.size());
  for (std::size_t k = 0; k < flows.size() && !state.shut; ++k) {
    const auto& [WI, p, cell_density, cell_mobility] = contacts[k];
    const int e = well.perforations[k].element;
    const FluidState bore = fluid_state(well.fluid, state.p[e], potential(well, gravity, e));
    const double dG = dot(gravity, well.perforations[k].point) - bore.G;
    const double Delta = p - bore.p - bore.density.value * dG;
    const bool producing = Delta >= 0;
    const Dual lambda = producing ? cell_mobility : bore.mobility;
    flows[k] = {WI * lambda.value * Delta,
                WI * (lambda.value + (producing ? lambda.slope * Delta : 0)),
                WI * (-lambda.value * (1 + bore.density.slope * dG) +
                      (producing ? 0 : lambda.slope * Delta)),
                WI * lambda.value, 0};
  }
  if (!well.controls.crossflow) close_against_crossflow(well, flows);
  return flows;
}

ReducedWell reduce(const Well& well, const Vec3& gravity, const WellTargets& targets, double dt,
                   const WellState& old, const WellState& state,
                   const std::vector<PerforatedCell>& contacts, bool first_iteration) {
  const int n = well.elements();
  ReducedWell reduced;
  reduced.flows = perforation_flows(well, gravity, state, contacts);
  reduced.gain = reduced.shift = reduced.mass = reduced.storage = std::vector<double>(n);
  if (state.shut) return reduced;
  reduce_control(well, gravity, targets, state, reduced);
  reduce_weights(well, gravity, targets, state, reduced);
  if (first_iteration && well.controls.injector) reduced.top_gain = 0;

  std::vector<double> by_own(n);  // The derivative of each mass equation by its own p.
  for (int e = 0; e < n; ++e) {
    const Dual gain = mass_gain({well.fluid, {}, {}}, well.volume(e), old.p[e], state.p[e]);
    by_own[e] = reduced.storage[e] = gain.slope;
    reduced.mass[e] = gain.value + dt * ((e + 1 < n ? state.q[e + 1] : 0) - state.q[e]);
  }
  for (const double stored : by_own) reduced.sensitivity += stored / dt;
  for (const Flux& Q : reduced.flows) reduced.sensitivity += Q.conductance;
  for (std::size_t k = 0; k < contacts.size(); ++k) {
    if (reduced.sensitivity > 0)
      reduced.drawdown += std::abs(reduced.flows[k].value) / reduced.sensitivity;
    reduced.mass[well.perforations[k].element] -= dt * reduced.flows[k].value;
    by_own[well.perforations[k].element] -= dt * reduced.flows[k].by_pj;
  }

  reduced.diagonal = -dt * reduced.top_gain;
  reduced.rhs = dt * reduced.top_shift;
  for (int e = 0; e < n; ++e) {
    reduced.diagonal += by_own[e] * reduced.gain[e];
    reduced.rhs -= reduced.mass[e] + by_own[e] * reduced.shift[e];
    const double volume = std::max(dt * std::abs(targets.rate), well.volume(e));
    // Ignore a residual within the rounding of all perforations, since the top element collects it.
    if (std::abs(reduced.mass[e]) <= dt * reduced.sensitivity * rounding_of(state.p[e])) continue;
    raise_norm(reduced.mass[e], density(well.fluid, old.p[e]).value * volume, reduced.norm);
  }
  return reduced;
}

WellState substitute_back(const Well& well, const ReducedWell& reduced, double dt, Control control,
                          double x, const double* cell_updates) {
  WellState update;
  for (int e = 0; e < well.elements(); ++e) {
    const double dp = update.p.emplace_back(reduced.gain[e] * x + reduced.shift[e]);
    update.q.push_back((reduced.mass[e] + reduced.storage[e] * dp) / dt);
  }
  for (std::size_t k = 0; k < reduced.flows.size(); ++k) {
    const int e = well.perforations[k].element;
    update.q[e] -= reduced.flows[k].by_pi * cell_updates[k] + reduced.flows[k].by_pj * update.p[e];
  }
  std::partial_sum(update.q.rbegin(), update.q.rend(), update.q.rbegin());
  // The linear solve's error then stays in a mass equation, and the rate is met exactly.
  if (control != Control::bhp) update.q[0] = reduced.top_gain * x + reduced.top_shift;
  return update;
}

Control next_control(const Well& well, const Vec3& gravity, const WellTargets& targets,
                     const WellState& state, const WellState& update, double sensitivity,
                     double rise) {
  constexpr double uncertainty = 0.05;  // This fraction of an update may be linear solver error.
  const double sign = well.controls.injector ? 1 : -1;
  const double p = state.p[0] + update.p[0];
  const double noise = 1e-12 * std::max(std::abs(state.p.back()), atmosphere);
  if (state.control != Control::bhp) {
    const double room = sign * (targets.bhp - bhp_from(well, gravity, p).value);
    const double violation = state.control == Control::rate ? -room : room;
    return violation > noise + uncertainty * std::abs(update.p[0]) ? Control::bhp : state.control;
  }

  const double forward = sign * (state.q[0] + update.q[0]);
  const double most = std::abs(targets.rate) * metered_density(well, p).value;
  const double tie = 10 * noise * sensitivity;
  const double margin = tie + uncertainty * std::abs(update.q[0]);
  const double push = std::abs(rise) > 1000 * noise ? sign * rise : 0;
  if (forward - most > (push > 0 ? -tie : margin)) return Control::rate;
  return -forward > (push < 0 ? -tie : margin) ? Control::stopped : Control::bhp;
}

}  // namespace flow3d
