#include "flow/heat/heat.hpp"

#include "flow/convergence.hpp"

namespace flow3d {
namespace {

EnergySystem make_blocks(const Model& model) {
  return {make_linear_system(model, true), make_linear_system(model, false).jacobian,
          make_linear_system(model, false).jacobian};
}

}  // namespace

Heat::Heat(const Model& model, const Mesh& mesh, const InitialFields& fields, const Case& input,
           const Placement& placement, SourceTerms& sources)
    : Discretisation(model, false),
      input_(input),
      sources_(sources),
      thermal_(make_thermal_model(model, mesh, fields, input, placement.completions)),
      T_{with_ghosts(model.space(), "heat::temperature", fields.temperature.values, model.halo()),
         Vector("heat::trial_temperature", model.thermal.size()),
         Vector("heat::given_temperature", model.thermal.size())},
      wells_(sources.wells, input),
      blocks_(make_blocks(model)),
      coupled_{make_coupled_matrix(model.pattern.matrix),
               {},
               Vector("heat::rhs", 2 * update().size()),
               {}},
      solution_("heat::solution", coupled_.rhs.size()),
      dT_("heat::update", model.rows()),
      scale_("heat::scale", model.cells()),
      held_("heat::held", model.cells()),
      advected_("heat::advected", sources.boundary.faces().all.size()),
      conducted_("heat::conducted", advected_.size()),
      source_powers_(input.sources.size()) {
  for (std::size_t k = 0; k < input.cell_temperatures.size(); ++k) {
    const std::vector<int> cells = placement.cell_temperatures[k].merged();
    dirichlet_.emplace_back(model.space(), mesh.comm(), ConditionValues::Kind::state,
                            input.schedule.timeline, input.cell_temperatures[k], cells,
                            [&](std::size_t m) { return arguments_of(mesh, fields, cells[m]); });
  }
}

void Heat::take_up_trial() {
  model().halo().exchange(model().space(), T_.trial);
  set_factors(model(), thermal_, T_);
  wells_.set_fluids(T_.trial);
}

void Heat::begin_step(TimeSpan span) {
  const Space& space = model().space();
  copy(space, T_.old, T_.trial);
  fill(space, T_.given, NAN);
  for (ConditionValues& values : dirichlet_) {
    values.apply(span, {}, 0, T_.given);
    values.apply(span, {}, 0, T_.trial);
  }
  model().halo().exchange(space, T_.given);
  take_up_trial();
  set_factors(model(), thermal_, sources_.boundary.faces());
  find_range();
}

// Without work or sources of heat, no temperature can pass all that are old or given.
void Heat::find_range() {
  const Space& space = model().space();
  const Vector& on_faces = sources_.boundary.faces().temperature;
  Extremes own{HUGE_VAL, -HUGE_VAL};
  for (const Vector& in_cells : {thermal_.initial, T_.trial})
    widen(space, in_cells, thermal_.initial, own);
  widen(space, on_faces, on_faces, own);
  wells_.widen(own);
  for (const Specification& source : input_.sources) {
    if (const std::optional<double> T = source.temperature)
      own = {std::min(own.min, *T), std::max(own.max, *T)};
  }
  range_ = {global_min(model().comm(), own.min), global_max(model().comm(), own.max)};
}

Residual Heat::complete(const Step& step, const ConstVector& pressure, double level,
                        const NewtonParameters& parameters) {
  const EnergyAssembly assembly{model(), thermal_, step, pressure, T_, blocks_};
  assemble_cells(assembly);
  add_faces(assembly, sources_.boundary.faces(), advected_, conducted_);
  for (std::size_t s = 0; s < source_powers_.size(); ++s) {
    source_powers_[s] = 0;
    for (const ConditionValues& values : sources_.conditions.sources()[s])
      source_powers_[s] += add_source(assembly, values, input_.sources[s].temperature);
  }
  wells_.assemble(assembly);

  const double in_pressure = couple(assembly, mass(), {level, range_.magnitude()}, coupled_, held_);
  Step of_energy = step;
  of_energy.old_mass = scale_;
  const double in_energy = residual_norm(of_energy, blocks_.energy, parameters);
  return {std::hypot(residual_norm(step, mass(), parameters), in_energy), in_pressure, in_energy};
}

SolverPlan Heat::adapt(SolverPlan plan) const {
  for (Candidate& candidate : plan.candidates) {
    candidate.settings.blocks = {mass().jacobian, blocks_.mass_by_temperature,
                                 blocks_.energy_by_pressure, blocks_.energy.jacobian,
                                 blocks_.energy.symmetric.value()};
  }
  return plan;
}

void Heat::substitute_back() { split(model().space(), solution_, T_, update(), dT_); }

// Where a flow has only just begun, the linearised equation can overshoot by hundreds of kelvins.
void Heat::follow(const Step& step) {
  wells_.substitute(step.dt, dT_);
  largest_dT_ = extremes(model().space(), model().comm(), dT_).magnitude();
  confine(model().space(), T_.trial, range_, dT_);
}

void Heat::move(double fraction) {
  axpby(model().space(), fraction, dT_, 1, T_.trial.slice(0, dT_.size()));
  take_up_trial();
}

UpdateSize Heat::update_size() const {
  const Space& space = model().space();
  const Vector& change = blocks_.energy.residual;  // Scratch space until the next assembly.
  copy(space, trial_temperature(), change);
  axpby(space, -1, temperature(), 1, change);
  const double allowed = newton_accuracy * extremes(space, model().comm(), change).magnitude() +
                         pressure_resolution * std::max(range_.magnitude(), 1.0);
  return {largest_dT_ / allowed, allowed * pascals_per_kelvin};
}

std::vector<double> Heat::powers(const ConstVector& held_rates) {
  const Space& space = model().space();
  std::vector<double> all;
  const auto append = [&](const std::vector<double>& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  for (const double own : source_powers_) all.push_back(global_sum(model().comm(), own));

  // The fluid that holds a pressure has its cell's temperature.
  const Vector& carried = blocks_.energy.residual;
  const Enthalpy& h = thermal_.enthalpy;
  axpby(space, enthalpy(h, 0), held_rates, 0, carried);
  scale_by(space, h.capacity, trial_temperature(), held_rates, 1, carried);
  append(sources_.conditions.split_among_dirichlet(carried));

  append(sources_.boundary.split(model().comm(), advected_));
  append(split_among(dirichlet_, held_));
  append(split_among(sources_.boundary.temperatures(), conducted_));
  append(wells_.powers());
  return all;
}

void Heat::accept(std::vector<WellState>& wells) {
  wells_.note_temperatures(wells);
  copy(model().space(), T_.trial, T_.old);
  settle(wells);
}

void Heat::restore(const std::vector<double>& temperature, std::vector<WellState>& wells) {
  copy_in(temperature, T_.old);
  settle(wells);
}

void Heat::settle(std::vector<WellState>& wells) {
  const Space& space = model().space();
  fill(space, T_.old.slice(model().cells(), model().rows() - model().cells()), 0);
  wells_.settle(wells, T_.old);
  model().halo().exchange(space, T_.old);
  copy(space, T_.old, T_.trial);
  take_up_trial();
}

double Heat::take_stock(const ConstVector& mass) {
  const Vector& energy = blocks_.energy.residual;
  compute_energy(model(), thermal_, mass, T_.old, energy, scale_);
  return sum(model().space(), model().comm(), energy);
}

}  // namespace flow3d
