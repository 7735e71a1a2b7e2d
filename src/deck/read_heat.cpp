// Reads what heat adds to the models in <Constitutive>, and gives it to the regions and the wells.

#include <fmt/format.h>

#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

constexpr std::string_view thermal_fluid = "ThermalCompressibleSinglePhaseFluid";

std::vector<Knot> read_viscosities(const Element& fluid, const Functions& functions) {
  const std::optional<Table> table =
      read_curve(fluid, "viscosityTableName", Interpolation::linear, functions);
  if (!table) return {};
  const double reference = read_fluid(fluid).viscosity;
  std::vector<Knot> knots;
  for (std::size_t k = 0; k < table->values.size(); ++k) {
    if (!(table->values[k] > 0)) {
      throw bad_value(
          require(fluid, "viscosityTableName"),
          fmt::format("it holds {}; a viscosity is positive, in Pa s", table->values[k]));
    }
    knots.push_back({table->axes[0][k], table->values[k] / reference});
  }
  return knots;
}

struct FluidModel {
  ThermalFluid laws;
  Enthalpy enthalpy;
};

FluidModel read_thermal_fluid(const Element& element, const Functions& functions) {
  FluidModel fluid{{0, 0, read_viscosities(element, functions)}, {0, 0.001, 0}};
  read(element, "referenceTemperature", fluid.laws.temperature);
  read(element, "thermalExpansionCoeff", fluid.laws.expansion, non_negative);
  read(element, "specificHeatCapacity", fluid.enthalpy.capacity, non_negative);
  read(element, "referenceInternalEnergy", fluid.enthalpy.reference, non_negative);
  choice(element, "internalEnergyModelType", "linear exponential");
  fluid.enthalpy.temperature = fluid.laws.temperature;
  return fluid;
}

RockEnergy read_rock_energy(const Element& element) {
  RockEnergy rock{get<double>(element, "referenceTemperature"),
                  get<double>(element, "referenceInternalEnergy"),
                  get<double>(element, "referenceVolumetricHeatCapacity", non_negative)};
  read(element, "dVolumetricHeatCapacity_dTemperature", rock.slope);
  return rock;
}

Conductivity read_conductivity(const Element& element) {
  Conductivity law{0, get<Vec3>(element, "defaultThermalConductivityComponents", positive)};
  read(element, "thermalConductivityGradientComponents", law.slope);
  read(element, "referenceTemperature", law.temperature);
  return law;
}

/// The fluid of a simulated region or well. The first one gives the enthalpy of all.
ThermalFluid take_fluid(const Element& region, const Elements& models, const Functions& functions,
                        bool is_first, Case& input) {
  const Element& element = fluid_of(region, models);
  const Attribute& list = require(region, "materialList");
  const auto name = get<std::string>(element, "name");
  if (input.heat.has_value() != (element.tag == thermal_fluid)) {
    throw bad_value(
        list,
        input.heat
            ? fmt::format("the solver has isThermal=\"1\", so '{}' must be a <{}>", name,
                          thermal_fluid)
            : fmt::format("'{}' is a thermal fluid; give the flow solver isThermal=\"1\"", name));
  }
  if (!input.heat) return {};
  const FluidModel fluid = read_thermal_fluid(element, functions);
  if (is_first) input.heat = fluid.enthalpy;
  if (is_first && !find(element, "specificHeatCapacity"))
    add_warning(input, element.where,
                "there is no specificHeatCapacity, so the fluid carries no heat");
  if (fluid.enthalpy.capacity != input.heat->capacity) {
    throw bad_value(
        list, fmt::format("'{}' has a specificHeatCapacity of {}, and another fluid one of {}. "
                          "One fluid flows through all regions; give them the same",
                          name, fluid.enthalpy.capacity, input.heat->capacity));
  }
  return fluid.laws;
}

void take_rock(const Element& region, const Elements& models, ThermalMaterial& thermal) {
  const Element& solid = material_of(region, "CompressibleSolid", models);
  const Element& energy =
      part_of(solid, "solidInternalEnergyModelName", "SolidInternalEnergy", models);
  const Element& conductivity = material_of(region, "SinglePhaseThermalConductivity", models);
  thermal.rock = read_rock_energy(energy);
  thermal.rock_name = get<std::string>(energy, "name");
  thermal.conductivity = read_conductivity(conductivity);
  thermal.conductivity_name = get<std::string>(conductivity, "name");
}

}  // namespace

void read_heat(const Element& root, const Functions& functions, Case& input) {
  const Elements models = members(root, "Constitutive");
  for (const Element* model : models) {  // Those that nothing uses are checked too.
    if (model->tag == "SolidInternalEnergy") read_rock_energy(*model);
    if (model->tag == "SinglePhaseThermalConductivity") read_conductivity(*model);
    if (model->tag != thermal_fluid) continue;
    read_thermal_fluid(*model, functions);
    if (const Attribute* law = find(*model, "densityModelType");
        law && trim(law->value) == "linear")
      add_warning(input, law->where, "as in GEOS, a thermal fluid's density is always exponential");
  }

  const Elements regions = members(root, "ElementRegions");
  const std::vector<std::string> names = names_of(regions);
  const auto element_of = [&](const std::string& name) -> const Element& {
    return *regions[std::find(names.begin(), names.end(), name) - names.begin()];
  };
  bool is_first = true;
  for (Region& region : input.regions) {
    if (!region.simulated) continue;
    region.thermal.fluid = take_fluid(element_of(region.name), models, functions, is_first, input);
    if (input.heat) take_rock(element_of(region.name), models, region.thermal);
    is_first = false;
  }
  for (Well& well : input.wells)
    well.thermal = take_fluid(element_of(well.region_name), models, functions, false, input);
}

void check_initial_temperature(const Element& root, Case& input) {
  const auto sets_it = [](const auto& entry) { return entry.field == Field::temperature; };
  const bool in_cells =
      std::any_of(input.initial_values.begin(), input.initial_values.end(), sets_it) ||
      std::any_of(input.imports.begin(), input.imports.end(), sets_it);
  bool is_given = in_cells || find(flow_solver(root), "temperature") != nullptr;
  for (const Equilibrium& equilibrium : input.equilibria) {
    if (!equilibrium.temperature) continue;
    is_given = true;
    if (in_cells)
      add_warning(input, equilibrium.where,
                  "in its cells, this table of temperatures replaces the other initial ones");
  }
  if (!is_given)
    add_warning(input, flow_solver(root).where, "there is no initial temperature, so it is 0");
}

std::optional<double> read_inflow_temperature(const Element& element, std::string_view name,
                                              Case& input) {
  std::optional<double> temperature;
  read(element, name, temperature);
  if (input.heat || !temperature) return temperature;
  add_warning(
      input, require(element, name).where,
      fmt::format("{} has no effect without heat; the solver has no isThermal=\"1\"", name));
  return std::nullopt;
}

}  // namespace flow3d::deck
