#include "flow/mimetic/mimetic.hpp"

#include "flow/convergence.hpp"
#include "flow/sampling.hpp"
#include "solvers/linear_solver.hpp"

namespace flow3d {

Mimetic::Mimetic(const Model& model, const Mesh& mesh, const InitialFields& fields,
                 const Case& input, const Placement& placement)
    : Mimetic(model, mesh, fields, input, placement,
              mimetic::make_elements(mesh, fields, input, model.pattern, placement.completions)) {}

Mimetic::Mimetic(const Model& model, const Mesh& mesh, const InitialFields& fields,
                 const Case& input, const Placement& placement, mimetic::Elements elements)
    : Discretisation(model, false),
      scheme_{input.inner_product.value_or(InnerProduct::two_point), mesh.is_corner_point()},

      mesh_side_count_(mesh.sides()),
      sum_(model.space(), elements.rows, elements.offsets, elements.unknowns),
      inner_products_(filled(model.space(), "mimetic::inner_products", sum_.tables.size(), 0)),
      offsets_(to_device("mimetic::offsets", elements.offsets)),
      base_("mimetic::base", model.rows()),
      assembled_diagonal_("mimetic::diagonal", model.cells()),
      mesh_sides_(std::move(elements.mesh_sides)),
      slots_(to_device("mimetic::slots", elements.slots)),
      sides_(to_device("mimetic::sides", elements.sides)),
      given_(filled(model.space(), "mimetic::given", slots_.size(), NAN)),
      weights_("mimetic::weights", slots_.size()),
      by_pressure_("mimetic::by_pressure", slots_.size()),
      outflows_(filled(model.space(), "mimetic::outflows", slots_.size(), 0)) {
  const Space& space = model.space();
  std::vector<GlobalIndex> ghosts;
  std::copy_if(elements.unknowns.begin(), elements.unknowns.end(), std::back_inserter(ghosts),
               [&](GlobalIndex unknown) { return !elements.rows.owns(unknown); });
  halo_ = std::make_shared<const Halo>(elements.rows, ghosts);
  std::vector<int> unknowns(slots_.size());
  for_each_on_host(unknowns.size(),
                   [&](std::size_t k) { unknowns[k] = halo_->to_local(elements.unknowns[k]); });
  unknowns_ = to_device("mimetic::unknowns", unknowns);
  for (Vector* vector : {&accepted_, &trial_, &solution_})
    *vector = filled(space, "mimetic::faces", halo_->owned_and_ghosts(), 0);

  for (std::size_t e = 0; e < input.face_pressures.size(); ++e) {
    std::vector<Vec3> centroids;
    std::vector<int> places;
    for (const int side : placement.face_pressures[e].merged()) {
      const int i = mesh.cell_of(side);
      for (int k = elements.offsets[i]; k < elements.offsets[i + 1]; ++k) {
        if (mesh_sides_[k] != side) continue;
        places.push_back(k);
        centroids.push_back(mesh.centre[i] + elements.sides[k].offset);
      }
    }
    conditions_.emplace_back(space, mesh.comm(), ConditionValues::Kind::state,
                             input.schedule.timeline, input.face_pressures[e], places,
                             [&](std::size_t k) { return arguments_at(centroids[k]); });
  }

  std::vector<Rock> rock(mesh.owned());
  for_each_on_host(rock.size(), [&](std::size_t cell) {
    const int i = static_cast<int>(cell);
    rock[i] = {fields.k0(i), fields.correlations(i), mesh.permeability_axes(i), fields.porosity[i],
               mesh.volume[i]};
  });
  rock_ = to_device("mimetic::rock", rock);
  if (model.rock) return;
  set_inner_products(filled(space, "mimetic::pressure", model.cells(), 0));
  space.fence();
  rock_ = {};
}

// Every cell is held. A second pass mends the upstream directions, and the first one's error.
void Mimetic::settle_faces(const Step& step, const ConstVector& pressure, const SolverPlan& plan) {
  const Step held{1, pressure, step.old_mass, pressure, step.withdrawal};
  LinearSolver solver(sum_.matrix, plan);
  const double level =
      extremes(model().space(), model().comm(), pressure.slice(0, model().cells())).magnitude();
  guess_faces(pressure);
  for (int pass = 0; pass < 2; ++pass) {
    assemble(held, pressure);
    if (eliminate(held, pressure, level) <= 100 * pressure_resolution * level) break;
    solver.refresh();
    if (solver.solve(sum_.rhs, solution(), {1e-4}).residual < 1) move(1);
  }
  accept(pressure);
}

Residual Mimetic::complete(const Step& step, const ConstVector& pressure, double level,
                           const NewtonParameters& parameters) {
  const double in_pressure = eliminate(step, pressure, level);
  return {residual_norm(step, mass(), parameters), in_pressure};
}

void Mimetic::begin_step(TimeSpan span) {
  copy(model().space(), accepted_, trial_);
  fill(model().space(), given_, NAN);
  for (ConditionValues& values : conditions_) values.apply(span, {}, 0, given_);
}

void Mimetic::move(double fraction) {
  axpby(model().space(), fraction, solution_, 1, trial_);
  halo_->exchange(model().space(), trial_);
}

std::vector<double> Mimetic::face_inflows() {
  const Vector& inflows = by_pressure_;  // Scratch space until the next elimination.
  axpby(model().space(), -1, outflows_, 0, inflows);
  return split_among(conditions_, inflows);
}

std::vector<Vec3> Mimetic::flux_moments() const {
  const std::vector<int> offsets = to_host(offsets_);
  const std::vector<mimetic::Side> sides = to_host(sides_);
  const std::vector<double> F = to_host(outflows_);
  std::vector<Vec3> moments(model().cells());
  for_each_on_host(moments.size(), [&](std::size_t i) {
    Tensor CN{};
    for (int k = offsets[i]; k < offsets[i + 1]; ++k) {
      moments[i] = moments[i] + F[k] * sides[k].offset;
      CN = CN + outer(sides[k].offset, sides[k].area);
    }
    // C^T N has the trace 3 V, but with warped faces it is not V I.
    if (determinant(CN) > 0)
      moments[i] = (CN[0][0] + CN[1][1] + CN[2][2]) / 3 * (inverse(CN) * moments[i]);
  });
  return moments;
}

std::vector<double> Mimetic::face_pressures() const {
  const std::vector<int> unknowns = to_host(unknowns_);
  const std::vector<double> given = to_host(given_);
  const std::vector<double> found = to_host(accepted_);
  std::vector<double> pressures(mesh_side_count_);
  for (std::size_t k = 0; k < given.size(); ++k) {
    if (mesh_sides_[k] >= 0)
      pressures[mesh_sides_[k]] = std::isnan(given[k]) ? found[unknowns[k]] : given[k];
  }
  return pressures;
}

}  // namespace flow3d
