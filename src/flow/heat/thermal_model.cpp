#include "flow/heat/energy.hpp"

namespace flow3d {
namespace {

Model make_conduction(const Model& model, const Mesh& mesh, InitialFields fields, Case input,
                      const std::vector<Completion>& completions) {
  for (int i = 0; i < mesh.owned(); ++i) {
    const Region& region = input.region_of(mesh.block[i]);
    if (!region.simulated) continue;
    fields.porosity[i] =
        solid_fraction(region.material.pores, fields.porosity[i], fields.pressure[i]);
    for (int a = 0; a < 3; ++a)
      fields.permeability[a][i] = region.thermal.conductivity.reference[a];
  }
  for (Region& region : input.regions) region.material = as_conductor(region.thermal.conductivity);
  input.heat.reset();
  Model conduction = make_model(model.space(), mesh, fields, input, completions);

  // The two have the same graph, and need only one copy of it.
  const Vector conductances = conduction.pattern.matrix.values;
  conduction.pattern = model.pattern;
  conduction.pattern.matrix.values = conductances;
  conduction.gravity_potential = {};
  return conduction;
}

}  // namespace

ThermalModel make_thermal_model(const Model& model, const Mesh& mesh, const InitialFields& fields,
                                const Case& input, const std::vector<Completion>& completions) {
  std::vector<Knot> knots;
  for (const Region& region : input.regions)
    knots.insert(knots.end(), region.thermal.fluid.viscosity.begin(),
                 region.thermal.fluid.viscosity.end());
  const Array<Knot> on_device = to_device("heat::knots", knots);

  std::vector<RegionLaws> laws;
  const Knot* next = on_device.data();
  for (const Region& region : input.regions) {
    FluidLaw fluid = law_of(region.thermal.fluid);
    fluid.knots = next;
    next += fluid.count;
    laws.push_back({fluid, region.thermal.rock, region.thermal.conductivity.reference});
  }

  std::vector<double> initial = fields.temperature.values;
  for (int i = 0; i < mesh.owned(); ++i) {
    if (!input.region_of(mesh.block[i]).simulated) initial[i] = NAN;
  }
  return {input.heat.value(), on_device, to_device("heat::laws", laws),
          make_conduction(model, mesh, fields, input, completions),
          to_device("heat::initial", initial)};
}

}  // namespace flow3d
