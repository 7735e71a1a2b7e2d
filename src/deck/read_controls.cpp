// The wells' solver and their controls. A <SinglePhaseWell> solver holds <WellControls>, whose
// attributes are the targets. Newer GEOS has a <WellManager> that holds a <SinglePhaseWell> for
// each well, and that holds each target as a constraint.

#include <fmt/format.h>

#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

/// Reads a target given as a value or as a table. A value of 0 means that there is no target.
std::optional<Table> read_target(const Element& element, const char* name, const char* table_name,
                                 const Functions& functions) {
  double value = 0;
  read(element, name, value, non_negative);
  std::optional<Table> table = read_curve(element, table_name, Interpolation::lower, functions);
  if (!table) return value > 0 ? std::optional(Table{{{0}}, {value}}) : std::nullopt;

  const Attribute& mention = require(element, table_name);
  if (value > 0) throw bad_value(mention, fmt::format("give either this or {}", name));
  const double least = *std::min_element(table->values.begin(), table->values.end());
  if (least < 0) {
    throw bad_value(mention,
                    fmt::format("it holds {}; targets are positive, for producers too", least));
  }
  return table;
}

struct Targets {
  std::optional<Table> bhp, rate;
  double elevation = 0;
  const char* without_bhp = "BHP control needs targetBHP or targetBHPTableName";
  const char* without_rate = "give a targetTotalRate above 0, or a targetTotalRateTableName";
};

void refuse_other_targets(const Element& element) {
  for (const char* name : {"targetPhaseRate", "targetMassRate", "targetPhaseName",
                           "targetPhaseRateTableName", "targetMassRateTableName"}) {
    const Attribute* attribute = find(element, name);
    if (attribute && !trim(attribute->value).empty() && parse_real(attribute->value) != 0.0) {
      throw bad_value(*attribute, "a single-phase well has only targetBHP and targetTotalRate");
    }
  }
}

Targets targets_in_attributes(const Element& element, const Functions& functions) {
  refuse_other_targets(element);
  return {read_target(element, "targetBHP", "targetBHPTableName", functions),
          read_target(element, "targetTotalRate", "targetTotalRateTableName", functions),
          get<double>(element, "referenceElevation")};
}

Targets targets_in_constraints(const Element& well, bool injector, const Functions& functions) {
  const std::string of_bhp = injector ? "MaximumBHPConstraint" : "MinimumBHPConstraint";
  const std::string of_rate =
      injector ? "InjectionVolumeRateConstraint" : "ProductionVolumeRateConstraint";
  const std::string needs = fmt::format("{} takes one <{}> and one <{}>",
                                        injector ? "an injector" : "a producer", of_bhp, of_rate);
  for (const Element& child : well.children) {
    if (child.tag != of_bhp && child.tag != of_rate && child.tag != "WellNewtonSolver")
      throw bad_input(child.where, fmt::format("{}, but no <{}>", needs, child.tag));
  }
  const Element* bhp = at_most_one(children(well, of_bhp));
  const Element* rate = at_most_one(children(well, of_rate));
  if (bhp == nullptr || rate == nullptr) throw bad_input(well.where, needs + "; add what it lacks");
  names_of({bhp, rate});

  const auto read_constraint = [&](const Element& constraint, const char* name) {
    bool active = true;
    read(constraint, "constraintActive", active);
    const std::optional<Table> target =
        read_target(constraint, name, "constraintScheduleTableName", functions);
    return active ? target : std::nullopt;
  };
  return {read_constraint(*bhp, "targetBHP"), read_constraint(*rate, "volumeRate"),
          get<double>(*bhp, "referenceElevation"),
          "BHP control needs an active constraint with targetBHP or constraintScheduleTableName",
          "give an active constraint with a volumeRate above 0, or a constraintScheduleTableName"};
}

void read_temperatures(const Element& element, WellControls& controls, Case& input) {
  const Elements constraints = children(element, "InjectionVolumeRateConstraint");
  const Element& injection = constraints.empty() ? element : *constraints.front();
  read(element, "surfaceTemperature", controls.surface_temperature);
  // GEOS's tools write -1 where there is none.
  const Attribute* given = find(injection, "injectionTemperature");
  const bool is_blank = given == nullptr || value_of<double>(*given) == -1;
  if (!controls.injector && !is_blank)
    add_warning(input, given->where, "injectionTemperature has no effect on a producer");
  if (!controls.injector || (is_blank && !input.heat)) return;
  controls.injection_temperature =
      read_inflow_temperature(injection, "injectionTemperature", input);
  if (input.heat && !given)
    throw bad_input(injection.where, "with heat, an injector needs an injectionTemperature");
}

WellControls read_controls(const Element& element, const Functions& functions, Case& input) {
  WellControls controls;
  controls.name = get<std::string>(element, "name");
  const auto word = [&](const char* name, const std::vector<std::string>& words) {
    return look_up(require(element, name), get<std::string>(element, name), "option", words);
  };
  controls.injector = word("type", {"producer", "injector"}) == 1;
  if (contains(split("massRate phaseVolRate"), get<std::string>(element, "control")))
    throw unsupported(require(element, "control"), "other controls than BHP and totalVolRate");
  controls.first_control = static_cast<Control>(word("control", {"BHP", "totalVolRate"}));

  const Targets targets = element.tag == "WellControls"
                              ? targets_in_attributes(element, functions)
                              : targets_in_constraints(element, controls.injector, functions);
  if (!targets.rate) {
    throw bad_input(
        element.where,
        fmt::format("{}, whose 0 shuts the well; under BHP control too, where it is a limit",
                    targets.without_rate));
  }
  if (!targets.bhp && controls.first_control == Control::bhp)
    throw bad_input(element.where, targets.without_bhp);
  controls.reference_elevation = targets.elevation;
  controls.rate = *targets.rate;
  controls.bhp =
      targets.bhp.value_or(Table{{{0}}, {controls.injector ? 1000 * atmosphere : atmosphere}});
  controls.status = read_curve(element, "statusTableName", Interpolation::lower, functions)
                        .value_or(controls.status);

  read(element, "useSurfaceConditions", controls.rate_at_surface);
  read(element, "surfacePressure", controls.surface_pressure, non_negative);
  read(element, "initialPressureCoefficient", controls.first_drawdown, non_negative);
  read(element, "enableCrossflow", controls.crossflow);
  read_temperatures(element, controls, input);
  return controls;
}

}  // namespace

const Element* well_solver(const Element& root) {
  Elements solvers = members(root, "Solvers", "SinglePhaseWell");
  for (const Element* manager : members(root, "Solvers", "WellManager")) solvers.push_back(manager);
  return at_most_one(solvers);
}

Catalogue<WellControls> read_well_solver(const Element& solver, const Functions& functions,
                                         Case& input) {
  bool is_thermal = input.heat.has_value();
  read(solver, "isThermal", is_thermal);
  if (is_thermal != input.heat.has_value())
    throw bad_value(require(solver, "isThermal"),
                    "wells carry heat if the flow does; give both solvers the same");
  bool& allow_negative = input.newton.allow_negative_well_pressure;
  read(solver, "allowNegativePressure", allow_negative);
  bool write = false;
  read(solver, "writeCSV", write);

  const bool is_manager = solver.tag == "WellManager";
  const Elements elements = children(solver, is_manager ? "SinglePhaseWell" : "WellControls");
  Catalogue<WellControls> controls{names_of(elements), {}};
  for (const Element* element : elements) {
    controls.items.push_back(read_controls(*element, functions, input));
    if (!is_manager) continue;
    bool own_write = true;
    bool own_allow = true;
    read(*element, "writeCSV", own_write);
    read(*element, "allowNegativePressure", own_allow);
    write = write || own_write;
    allow_negative = allow_negative && own_allow;
  }
  if (write) input.rates_folder = get<std::string>(solver, "name") + "_rates";
  return controls;
}

}  // namespace flow3d::deck
