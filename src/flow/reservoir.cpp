#include "flow/reservoir.hpp"

#include <algorithm>

#include "core/log.hpp"

namespace flow3d {
namespace {

/// Which of its linear laws has passed through zero at this pressure.
std::string broken_law(const Fluid& fluid, const std::string& fluid_name, double p,
                       const std::string& porosity_name) {
  if (is_physical(fluid, p)) return fmt::format("the porosity of '{}'", porosity_name);
  return fmt::format("the {} of '{}'", density(fluid, p).value <= 0 ? "density" : "viscosity",
                     fluid_name);
}

}  // namespace

// An energy may be negative, and may start from 0.
double Balance::error() const {
  const double scale = std::max({std::abs(initial), inflow, -present});
  return scale > 0 ? (present - initial - (inflow - outflow)) / scale : 0;
}

Reservoir::Reservoir(const Space& space, const Mesh& mesh, const InitialFields& fields,
                     const Case& input, const Placement& placement, const SolverPlan& plan)
    : mesh_(mesh),
      input_(input),
      model_(make_model(space, mesh, fields, input, placement.completions)),
      pressure_(with_ghosts(space, "reservoir::pressure", fields.pressure, model_.halo(),
                            idle_pressure(input))),
      trial_pressure_("reservoir::trial_pressure", pressure_.size()),
      mass_("reservoir::mass", model_.cells()),
      inflow_("reservoir::inflow", model_.cells()),

      sources_{{space, mesh, fields, input, placement, model_.pattern.matrix.halo},
               {space, mesh, fields, input, placement},
               {model_, input, placement.completions, pressure_},
               {space, mesh, input}},
      equations_(make_equations(fields, placement, plan)),
      mimetic_(dynamic_cast<Mimetic*>(equations_.get())),
      heat_(dynamic_cast<Heat*>(equations_.get())),
      newton_(*equations_, sources_, input.newton, plan, state_.effort),
      step_{0, pressure_, mass_, sources_.conditions.dirichlet_pressure(),
            sources_.conditions.withdrawal()},
      tracks_storage_(
          std::any_of(input.regions.begin(), input.regions.end(), [](const Region& region) {
            return !region.names_density_law && region.material.fluid.compressibility > 0;
          })) {
  state_.time = input.schedule.start;
  state_.wells = sources_.wells.states();
  if (heat_) {
    heat_->restore(fields.temperature.values, state_.wells);
    state_.energy.emplace();
  }
  take_stock();
  state_.balance.initial = state_.balance.present;
  if (state_.energy) state_.energy->initial = state_.energy->present;
  if (!std::isfinite(state_.balance.initial)) {  // Any residual would be small beside it.
    throw bad_input(input.mesh.where,
                    "the mass of the fluid overflows; check the porosity, the density and the "
                    "mesh's coordinates");
  }
  state_.drained = sources_.boundary.drained;
  state_.source_rates = state_.withdrawn = std::vector<double>(input.sources.size());
  if (mimetic_) mimetic_->settle_faces(step_, pressure_, plan);
}

std::unique_ptr<Discretisation> Reservoir::make_equations(const InitialFields& fields,
                                                          const Placement& placement,
                                                          const SolverPlan& plan) {
  if (input_.inner_product)
    return std::make_unique<Mimetic>(model_, mesh_, fields, input_, placement);
  if (input_.heat)
    return std::make_unique<Heat>(model_, mesh_, fields, input_, placement, sources_);
  return std::make_unique<Discretisation>(model_, needs_symmetric_part(plan.preferred()));
}

void Reservoir::take_stock() {
  compute_mass(model_, pressure_, mass_);
  state_.balance.present = sum(space(), model_.comm(), mass_);
  if (state_.energy) state_.energy->present = heat_->take_stock(mass_);
}

std::vector<ConstVector> Reservoir::fields() const {
  if (heat_) return {pressure(), heat_->temperature()};
  return {pressure()};
}

std::vector<ConstVector> Reservoir::trial_fields() const {
  if (heat_) return {trial_pressure(), heat_->trial_temperature()};
  return {trial_pressure()};
}

/// A span so short that only the conditions just before that time count.
TimeSpan Reservoir::moment_before(double time) const {
  return {time - 1e-9 * (time - input_.schedule.start), time};
}

void Reservoir::restore(const ReservoirState& state,
                        const std::vector<std::vector<double>>& fields) {
  state_ = state;
  sources_.boundary.drained = state.drained;
  copy_in(fields[0], pressure_);
  model_.halo().exchange(space(), pressure_);
  if (heat_) heat_->restore(fields[1], state_.wells);
  sources_.wells.restore(state_.wells, state.time, pressure_);
  state_.wells = sources_.wells.states();
  if (heat_) heat_->accept(state_.wells);  // A first guess has no temperature.
  take_stock();
  if (state.time > input_.schedule.start) {
    sources_.boundary.begin_step(moment_before(state.time));
    equations_->begin_step(moment_before(state.time));
    compute_flows(model_, sources_.boundary.faces(), pressure_);
  }
  if (mimetic_) mimetic_->settle_faces(step_, pressure_, newton_.plan());
}

NewtonResult Reservoir::attempt(TimeSpan span, double dt) {
  step_.dt = dt;
  step_.span = span;

  sources_.conditions.update(span, pressure_);
  sources_.boundary.begin_step(span);
  equations_->begin_step(span);
  sources_.wells.begin_step(span, pressure_);
  copy(space(), pressure_, trial_pressure_);
  NewtonResult result = newton_.solve(step_, trial_pressure_);
  if (const std::string fault = find_unphysical_state(); !fault.empty()) {
    result.failure = result.converged() ? fault : result.failure + "; " + fault;
    result.physical = false;
  }
  return result;
}

/// In words; empty if the last attempt has left none.
std::string Reservoir::find_unphysical_state() const {
  constexpr const char* fault = "{} is at {:g} Pa, where the linear law makes {} negative";
  struct Suspect {
    GlobalIndex id;
    Vec3 centre;
    int block;
    double p;
  };
  std::vector<Suspect> own;
  if (const std::optional<int> i = first_unphysical_cell(model_, trial_pressure_)) {
    own.push_back({mesh_.id[*i], mesh_.centre[*i], mesh_.block[*i],
                   to_host(trial_pressure_.slice(*i, 1)).front()});
  }
  if (const std::vector<Suspect> all = all_gather(model_.comm(), own).items; !all.empty()) {
    const auto& [id, x, block, p] = all.front();
    const Region& region = input_.region_of(block);
    return fmt::format(
        fault, fmt::format("cell {}, at ({:g}, {:g}, {:g}),", id, x[0], x[1], x[2]), p,
        broken_law(region.material.fluid, region.fluid_name, p, region.porosity_name));
  }
  for (std::size_t w = 0; w < input_.wells.size(); ++w) {
    const Well& well = input_.wells[w];
    const WellState& state = sources_.wells.trials()[w];
    const double p = *std::min_element(state.p.begin(), state.p.end());
    if (state.shut || is_physical(well.fluid, p)) continue;
    return fmt::format(fault, fmt::format("the well '{}'", well.name), p,
                       broken_law(well.fluid, well.fluid_name, p, ""));
  }
  return "";
}

/// Finds the kg that entered each cell from outside in the step, and the rate of each condition.
void Reservoir::find_inflows() {
  auto& [conditions, boundary, wells, datum] = sources_;
  const auto append = [&](const std::vector<double>& rates) {
    inflows_.insert(inflows_.end(), rates.begin(), rates.end());
  };
  axpby(space(), -step_.dt, step_.withdrawal, 0, inflow_);
  boundary.accept(model_, step_, trial_pressure_, inflow_);
  wells.accept(step_, trial_pressure_, inflow_);
  if (mimetic_) {
    mimetic_->accept(trial_pressure_);
    mimetic_->add_outflows(-step_.dt, 0, inflow_);
  }

  inflows_ = state_.source_rates = conditions.source_rates();
  for (double& rate : inflows_) rate = 0 - rate;
  const Vector& held = equations_->mass().residual;  // Free between solves.
  if (!input_.dirichlet.empty()) {
    if (mimetic_) {
      fill(space(), held, 0);
      mimetic_->add_outflows(0, 1, held);
    } else {
      compute_passed_on(model_, step_, trial_pressure_, held);
    }
    add_held_inflow(model_, step_, trial_pressure_, held, inflow_);
  }
  if (heat_) powers_ = heat_->powers(held);
  append(conditions.split_among_dirichlet(held));
  if (mimetic_) append(mimetic_->face_inflows());
  append(boundary.split(model_.comm(), boundary.faces().inflow));
}

void Reservoir::accept() {
  find_inflows();
  const double net = sum(space(), model_.comm(), inflow_);
  const double both_ways = absolute_sum(space(), model_.comm(), inflow_);
  state_.balance.inflow += (both_ways + net) / 2;
  state_.balance.outflow += (both_ways - net) / 2;

  state_.time = step_.span.end;
  state_.wells = sources_.wells.states();
  state_.drained = sources_.boundary.drained;
  for (std::size_t k = 0; k < state_.withdrawn.size(); ++k)
    state_.withdrawn[k] += step_.dt * state_.source_rates[k];

  if (tracks_storage_) track_storage(both_ways);
  copy(space(), trial_pressure_, pressure_);
  if (state_.energy) {
    for (const double power : powers_)
      (power > 0 ? state_.energy->inflow : state_.energy->outflow) += step_.dt * std::abs(power);
    heat_->accept(state_.wells);
  }
  take_stock();
  warn_of_negative_pressure();
}

// Where a pressure is held, a step is shaped by storage only as far as its flow goes into storage.
void Reservoir::track_storage(double flow) {
  const auto holds_pressure = [](const WellState& well) {
    return !well.shut && well.control == Control::bhp;
  };
  const Vector& change = inflow_;  // Not needed again in this step.
  double share = 1;
  if (!input_.dirichlet.empty() || !input_.face_pressures.empty() ||
      std::any_of(state_.wells.begin(), state_.wells.end(), holds_pressure)) {
    compute_mass(model_, trial_pressure_, change);
    axpby(space(), -1, mass_, 1, change);
    const double stored = absolute_sum(space(), model_.comm(), change);
    if (stored < flow) share = stored / flow;
  }
  copy(space(), trial_pressure(), change);
  axpby(space(), -1, pressure(), 1, change);
  swing_.by_storage += share * extremes(space(), model_.comm(), change).magnitude();

  const Extremes now = extremes(space(), model_.comm(), trial_pressure());
  Extremes& range = swing_.range;
  if (now.min != idle_pressure(input_)) range.min = std::min(range.min, now.min);
  if (now.max != idle_pressure(input_)) range.max = std::max(range.max, now.max);
}

void Reservoir::warn_of_negative_pressure() {
  // Below this, not even a gauge pressure can be real.
  const double lowest = warned_of_pressure_ ? 0 : extremes(space(), model_.comm(), pressure()).min;
  if (lowest < -atmosphere) {
    warned_of_pressure_ = true;
    warn(
        "the pressure is negative, {:g} Pa at {:g} s. If that is not meant, the sinks take more "
        "than the rock supplies: a positive SourceFlux withdraws, in kg/s",
        lowest, state_.time);
  }
}

}  // namespace flow3d
