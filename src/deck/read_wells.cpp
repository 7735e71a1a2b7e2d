// <SinglePhaseWell>, its <WellControls>, and the regions and wells that they belong to.

#include <fmt/format.h>

#include <utility>

#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

/// A target is given as a value or as a table. A value of 0 is none.
std::optional<Table> read_target(const Element& element, const std::string& name,
                                 const Functions& functions) {
  double value = 0;
  read(element, name, value, non_negative);
  std::optional<Table> table =
      read_curve(element, name + "TableName", Interpolation::lower, functions);
  if (!table) return value > 0 ? std::optional(Table{{{0}}, {value}}) : std::nullopt;

  const Attribute& mention = require(element, name + "TableName");
  if (value > 0) throw bad_value(mention, fmt::format("give either this or {}", name));
  const double least = *std::min_element(table->values.begin(), table->values.end());
  if (least < 0) {
    throw bad_value(mention,
                    fmt::format("it holds {}; targets are positive, for producers too", least));
  }
  return table;
}

void refuse_other_targets(const Element& element) {
  for (const char* name : {"targetPhaseRate", "targetMassRate", "targetPhaseName",
                           "targetPhaseRateTableName", "targetMassRateTableName"}) {
    const Attribute* attribute = find(element, name);
    if (attribute && !trim(attribute->value).empty() && parse_real(attribute->value) != 0.0) {
      throw bad_value(*attribute, "a single-phase well has only targetBHP and targetTotalRate");
    }
  }
}

WellControls read_controls(const Element& element, const Functions& functions) {
  WellControls controls;
  controls.name = get<std::string>(element, "name");
  const auto word = [&](const char* name, const std::vector<std::string>& words) {
    return look_up(require(element, name), get<std::string>(element, name), "option", words);
  };
  controls.injector = word("type", {"producer", "injector"}) == 1;
  controls.first_control = static_cast<Control>(word("control", {"BHP", "totalVolRate"}));
  controls.reference_elevation = get<double>(element, "referenceElevation");
  refuse_other_targets(element);

  const std::optional<Table> bhp = read_target(element, "targetBHP", functions);
  const std::optional<Table> rate = read_target(element, "targetTotalRate", functions);
  if (!rate) {
    throw bad_input(element.where,
                    "give a targetTotalRate above 0, or a targetTotalRateTableName, whose 0 shuts "
                    "the well; under BHP control too, where it is a limit");
  }
  if (!bhp && controls.first_control == Control::bhp) {
    throw bad_input(element.where, "BHP control needs targetBHP or targetBHPTableName");
  }
  controls.rate = *rate;
  controls.bhp = bhp.value_or(Table{{{0}}, {controls.injector ? 1000 * atmosphere : atmosphere}});
  controls.status = read_curve(element, "statusTableName", Interpolation::lower, functions)
                        .value_or(controls.status);

  read(element, "useSurfaceConditions", controls.rate_at_surface);
  read(element, "surfacePressure", controls.surface_pressure, non_negative);
  read(element, "initialPressureCoefficient", controls.first_drawdown, non_negative);
  read(element, "enableCrossflow", controls.crossflow);
  return controls;
}

/// The solver's own attributes, and its controls.
Catalogue<WellControls> read_well_solver(const Element& solver, const Functions& functions,
                                         Case& input) {
  read(solver, "allowNegativePressure", input.newton.allow_negative_well_pressure);
  bool write = false;
  read(solver, "writeCSV", write);
  if (write) input.rates_folder = get<std::string>(solver, "name") + "_rates";

  const Elements elements = children(solver, "WellControls");
  Catalogue<WellControls> controls{names_of(elements), {}};
  for (const Element* element : elements) {
    controls.items.push_back(read_controls(*element, functions));
  }
  return controls;
}

void warn_of_unused_skin(const Well& well, Case& input) {
  for (const Perforation& perforation : well.perforations) {
    if (perforation.index < 0 || perforation.skin == 0) continue;
    add_warning(input, perforation.where, "skinFactor has no effect beside transmissibility");
  }
}

}  // namespace

void read_wells(const Element& root, const Functions& functions, Case& input) {
  Elements elements;
  for (const Element& well : mesh_element(root).children) elements.push_back(&well);
  const Elements regions = members(root, "ElementRegions", "WellElementRegion");
  const Elements solvers = members(root, "Solvers", "SinglePhaseWell");
  if (solvers.empty() && !elements.empty()) {
    throw bad_input(elements.front()->where, "a well needs a <SinglePhaseWell> solver");
  }
  Catalogue<WellControls> controls;
  std::vector<std::string> simulated;
  for (const Element* solver : solvers) {
    controls = read_well_solver(*solver, functions, input);
    simulated = target_regions(root, *solver, input);
  }

  names_of(elements);
  Catalogue<const Element*> unused{names_of(regions), regions};
  for (const Element* element : elements) {
    Well well;
    well.where = element->where;
    well.name = get<std::string>(*element, "name");
    read_trajectory(*element, well);
    well.from_file = element->tag == "VTKWell";
    well.controls = controls.at(require(*element, "wellControlsName"),
                                get<std::string>(*element, "wellControlsName"), "<WellControls>");

    const Attribute& mention = require(*element, "wellRegionName");
    well.region_name = value_of<std::string>(mention);
    const Element* region = std::exchange(
        unused.items[look_up(mention, well.region_name, "<WellElementRegion>", unused.names)],
        nullptr);
    if (region == nullptr)
      throw bad_value(mention, "another well has that region; give each its own");
    if (!contains(simulated, well.region_name)) {
      require(*region, "materialList");
      add_warning(input, well.where,
                  fmt::format("'{}' is left out: its region is not among the "
                              "targetRegions of the <SinglePhaseWell>",
                              well.name));
      continue;
    }
    const Elements models = members(root, "Constitutive");
    const Element& fluid = fluid_of(*region, models);
    well.fluid_name = get<std::string>(fluid, "name");
    well.fluid = read_fluid(fluid);
    warn_of_unused_skin(well, input);
    input.wells.push_back(std::move(well));
  }
  for (const Element* region : unused.items) {
    if (region) throw bad_input(region->where, "no well has this region; remove it");
  }
}

}  // namespace flow3d::deck
