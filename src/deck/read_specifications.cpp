#include <fmt/format.h>

#include "deck/readers.hpp"

namespace flow3d::deck {

// <FieldSpecifications>, and the fields that a mesh file gives.

namespace {

/// Reads a specification's name, its sets and the times between which it acts.
Specification read_extent(const Element& element, const Definitions& defined) {
  Specification entry;
  entry.where = element.where;
  entry.name = get<std::string>(element, "name");
  const Attribute& sets = require(element, "setNames");
  entry.sets = read_set_names(sets, defined);
  if (entry.sets.empty()) throw bad_value(sets, "name at least one set");
  read(element, "beginTime", entry.begin);
  read(element, "endTime", entry.end);
  read_choice(element, "errorSetMode", "error warning silent", entry.empty_sets);
  return entry;
}

Specification read_specification(const Element& element, const Definitions& defined, Case& input) {
  Specification entry = read_extent(element, defined);
  read(element, "scale", entry.scale);
  entry.function = read_function(element, "functionName", defined.functions);
  if (find(element, "scale")) return entry;
  if (entry.function) {
    throw bad_value(
        require(element, "functionName"),
        "there is no scale, and GEOS would multiply this function by 0; add scale=\"1\"");
  }
  add_warning(input, element.where, "there is no scale, so as in GEOS the value is 0");
  return entry;
}

/// The fields that a deck may name in a region. One that the rock's law overwrites maps to nullopt.
Catalogue<std::optional<Field>> fields_of(const Region& region) {
  using Kind = PermeabilityLaw::Kind;
  Catalogue<std::optional<Field>> fields{
      {"pressure", "netToGross", "temperature"},
      {Field::pressure, Field::net_to_gross, Field::temperature}};
  if (region.porosity_name.empty()) return fields;
  const Kind kind = region.material.permeability.kind;
  fields.add(region.porosity_name + "_referencePorosity", Field::porosity);
  fields.add(region.permeability_name + "_permeability",
             kind == Kind::constant ? std::optional(Field::permeability) : std::nullopt);
  if (kind == Kind::exponential || kind == Kind::hyperbolic) {
    fields.add(region.permeability_name + "_referencePermeability", Field::permeability);
  }
  return fields;
}

/// Finds the field, and narrows the blocks to those whose regions have it.
std::optional<Field> find_field(const Attribute& mention, const std::string& name,
                                const Case& input, std::vector<bool>& blocks) {
  Catalogue<std::optional<Field>> valid;
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    if (!blocks[block]) continue;
    const auto fields = fields_of(input.region_of(static_cast<int>(block)));
    blocks[block] = contains(fields.names, name);
    for (std::size_t k = 0; k < fields.names.size(); ++k) {
      if (!contains(valid.names, fields.names[k])) valid.add(fields.names[k], fields.items[k]);
    }
  }
  return valid.at(mention, name, "field");
}

int read_component(const Element& element, int components) {
  int component = -1;
  read(element, "component", component);
  if (component < -1 || component >= components) {
    throw bad_value(require(element, "component"),
                    "give 0, 1 or 2 for a permeability's x, y or z, 3, 4 or 5 for its yz, xz or "
                    "xy, or -1 for the whole field");
  }
  return component;
}

void warn_of_no_effect(const Specification& entry, std::string_view reason, Case& input) {
  add_warning(input, entry.where,
              fmt::format("as in GEOS, '{}' has no effect {}", entry.name, reason));
}

Error overwritten_by_law(const Attribute& mention) {
  return bad_value(
      mention,
      "the rock's law would overwrite this permeability. Leave it out, or set the "
      "field that the law starts from: its referencePermeability or referencePorosity");
}

Error not_initial(const Attribute& mention) {
  return bad_value(mention, "this field cannot change in a run; add initialCondition=\"1\"");
}

void read_on_cells(const Element& element, bool initial, Specification entry, Case& input) {
  const Attribute& mention = require(element, "fieldName");
  if (trim(mention.value) == "permeabilityTransMultiplier")
    throw bad_value(mention, "that is a field of faces; give objectPath=\"faceManager\"");
  const std::optional<Field> field =
      find_field(mention, value_of<std::string>(mention), input, entry.blocks);
  const int component = read_component(element, !field || field == Field::permeability ? 6 : 1);
  if (!field) throw overwritten_by_law(mention);
  if (initial) {
    input.initial_values.push_back({std::move(entry), *field, component});
  } else if (field == Field::pressure) {
    input.dirichlet.push_back(std::move(entry));
  } else if (field == Field::temperature && input.heat) {
    if (entry.function && depends_on(*entry.function, Variable::pressure))
      throw bad_value(require(element, "functionName"), "a temperature cannot follow the pressure");
    input.cell_temperatures.push_back(std::move(entry));
  } else if (field == Field::temperature) {
    warn_of_no_effect(entry, "without heat transport", input);
  } else {
    throw not_initial(mention);
  }
}

void read_on_faces(const Element& element, bool initial, Specification entry, Case& input) {
  const Attribute& attribute = require(element, "fieldName");
  if (initial && input.inner_product && trim(attribute.value) == "facePressure") {
    read_component(element, 1);
    return add_warning(
        input, entry.where,
        "flow3d finds the first face pressures from those of the cells, and needs no guess");
  }
  const int field = look_up(attribute, value_of<std::string>(attribute), "field of faces",
                            {"pressure", "permeabilityTransMultiplier", "temperature"});
  read_component(element, 1);
  if (entry.function && reads_cell_fields(*entry.function)) {
    throw bad_value(require(element, "functionName"),
                    "on faces, a function takes only time and faceCenter");
  }
  if (field == 1 && !initial) throw not_initial(attribute);
  if (field == 2 && !input.heat) {
    warn_of_no_effect(entry, "without heat transport", input);
  } else if (field == 1) {
    input.face_multipliers.push_back(std::move(entry));
  } else if (initial) {
    warn_of_no_effect(entry, "with initialCondition=\"1\"", input);
  } else {
    (field == 0 ? input.face_pressures : input.face_temperatures).push_back(std::move(entry));
  }
}

void read_field_specification(const Element& element, Specification entry, Case& input) {
  const Objects objects = read_objects(element, "objectPath", input);
  if (objects.well)
    throw bad_value(require(element, "objectPath"), "a well's elements are in no set");
  entry.blocks = objects.blocks;
  bool initial = false;
  read(element, "initialCondition", initial);
  (objects.faces ? read_on_faces : read_on_cells)(element, initial, std::move(entry), input);
}

Equilibrium read_equilibrium(const Element& element, const Functions& functions,
                             const Case& input) {
  if (input.gravity[0] != 0 || input.gravity[1] != 0) {
    throw bad_input(element.where, "a hydrostatic equilibrium needs a gravityVector along z");
  }
  Equilibrium equilibrium{element.where, get<std::string>(element, "name"),
                          read_blocks_under(element, "objectPath", input),
                          get<double>(element, "datumElevation"),
                          get<double>(element, "datumPressure")};
  read(element, "elevationIncrementInHydrostaticPressureTable", equilibrium.spacing, positive);
  read(element, "equilibrationTolerance", equilibrium.tolerance, positive);
  read(element, "maxNumberOfEquilibrationIterations", equilibrium.max_iterations, positive);
  if (input.heat)
    equilibrium.temperature =
        read_curve(element, "temperatureVsElevationTableName", Interpolation::linear, functions);
  return equilibrium;
}

/// A corner-point grid's arrays replace the defaults of the rock.
void import_grid_arrays(const Element& mesh, Case& input) {
  const std::map<std::string, Field> fields{
      {"PORO", Field::porosity}, {"PERM", Field::permeability}, {"NTG", Field::net_to_gross}};
  const Region& region = input.region_of(0);
  for (const std::string& name : input.mesh.file->outline.arrays) {
    if (name == "PERM" &&
        region.material.permeability.kind == PermeabilityLaw::Kind::carman_kozeny) {
      throw bad_input(mesh.where,
                      fmt::format("the law of '{}' would overwrite the grid's PERMX, PERMY and "
                                  "PERMZ; choose another, or list them in ignoredKeywords",
                                  region.permeability_name));
    }
    input.imports.push_back({mesh.where,
                             name,
                             static_cast<int>(input.imports.size()),
                             fields.at(name),
                             {true},
                             name == "PERM" ? 3 : 1});
  }
}

}  // namespace

void read_imports(const Element& mesh, Case& input) {
  if (mesh.tag == "CornerPointMesh") return import_grid_arrays(mesh, input);
  const std::vector<std::string> arrays = names_in(mesh, "fieldsToImport");
  const std::vector<std::string> fields = names_in(mesh, "fieldNamesInGEOS");
  if (arrays.size() != fields.size()) {
    throw bad_input(mesh.where, fmt::format("there are {} fieldNamesInGEOS for {} fieldsToImport; "
                                            "give one for each",
                                            fields.size(), arrays.size()));
  }
  for (std::size_t a = 0; a < arrays.size(); ++a) {
    const Attribute& mention = require(mesh, "fieldNamesInGEOS");
    std::vector<bool> blocks(input.region_of_block.size(), true);
    const std::optional<Field> field = find_field(mention, fields[a], input, blocks);
    if (!field) throw overwritten_by_law(mention);
    const int given = input.mesh.file->outline.components[a];
    const bool is_tensor = field == Field::permeability;
    if (is_tensor ? given != 3 && given != 6 && given != 9 : given != 1) {
      throw bad_value(
          mention, fmt::format("'{}' needs {} for each cell, and the array '{}' has {}", fields[a],
                               is_tensor ? "kx, ky and kz" : "one number", arrays[a], given));
    }
    input.imports.push_back({mention.where, arrays[a], static_cast<int>(a), *field, blocks, given});
  }
}

void read_specifications(const Element& root, const Definitions& defined, Case& input) {
  const Elements elements = members(root, "FieldSpecifications");
  names_of(elements);
  for (const Element* element : elements) {
    if (element->tag == "HydrostaticEquilibrium") {
      input.equilibria.push_back(read_equilibrium(*element, defined.functions, input));
    } else if (element->tag == "Aquifer") {
      input.aquifers.push_back(
          read_aquifer(*element, read_extent(*element, defined), defined.functions));
      input.aquifers.back().faces.temperature =
          read_inflow_temperature(*element, "aquiferTemperature", input);
    } else if (element->tag == "SourceFlux") {
      support_only(*element, "initialCondition", false, "a source as an initial condition");
      input.sources.push_back(read_specification(*element, defined, input));
      input.sources.back().blocks = read_blocks_under(*element, "objectPath", input);
      input.sources.back().temperature =
          read_inflow_temperature(*element, "injectionTemperature", input);
    } else {
      read_field_specification(*element, read_specification(*element, defined, input), input);
    }
  }
}

// <Aquifer>

namespace {

/// The dimensionless pressure at the edge of an infinite aquifer, after van Everdingen and Hurst,
/// at the knots that GEOS has.
const Table early_influence{
    {{0.01, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7,  0.8,  0.9,  1,
      1.5,  2,    2.5, 3,    4,   5,    6,   7,   8,   9,   10,   15,   20,   25,
      30,   40,   50,  60,   70,  80,   90,  100, 200, 800, 1600, 3200, 6400, 12800}},
    {0.112, 0.229, 0.315, 0.376,  0.424,  0.469,  0.503, 0.564,  0.616, 0.659, 0.702,
     0.735, 0.772, 0.802, 0.927,  1.02,   1.101,  1.169, 1.275,  1.362, 1.436, 1.5,
     1.556, 1.604, 1.651, 1.829,  1.96,   2.067,  2.147, 2.282,  2.388, 2.476, 2.55,
     2.615, 2.672, 2.723, 3.0537, 3.7468, 4.0934, 4.44,  4.7866, 5.1331}};

/// Extends that table to late times, where P grows as ln(t) / 2.
Table infinite_aquifer() {
  constexpr double ratio = 1.05;
  Table table = early_influence;
  for (std::vector<double>& t = table.axes[0]; t.back() < 1e20;) {
    t.push_back(ratio * t.back());
    table.values.push_back(table.values.back() + std::log(ratio) / 2);
  }
  return table;
}

constexpr double two_pi = 6.283;  // As GEOS rounds it.

}  // namespace

Aquifer read_aquifer(const Element& element, Specification faces, const Functions& functions) {
  const auto size = [&](const char* name) { return get<double>(element, name, positive); };
  const Rule turn{[](double angle) { return 0 < angle && angle <= 360; },
                  "above 0 and at most 360"};
  const double r = size("aquiferInnerRadius");
  const double storage = size("aquiferPorosity") * size("aquiferTotalCompressibility") * r * r;

  Aquifer aquifer;
  aquifer.faces = std::move(faces);
  aquifer.pressure = get<double>(element, "aquiferInitialPressure");
  aquifer.elevation = get<double>(element, "aquiferElevation");
  aquifer.density = size("aquiferWaterDensity");
  aquifer.time_constant = size("aquiferWaterViscosity") * storage / size("aquiferPermeability");
  aquifer.capacity = two_pi * size("aquiferThickness") *
                     get<double>(element, "aquiferAngle", turn) / 360 * storage;
  aquifer.influence =
      read_curve(element, "pressureInfluenceFunctionName", Interpolation::linear, functions)
          .value_or(infinite_aquifer());
  return aquifer;
}

}  // namespace flow3d::deck
