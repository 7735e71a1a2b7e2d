// <FieldSpecifications>

#include <fmt/core.h>
#include <fnmatch.h>

#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

/// What specifications refer to by name.
struct Definitions {
  std::vector<std::string> set_names, function_names;
  std::vector<NamedShape> sets;
  std::vector<std::shared_ptr<const Table>> functions;
};

Definitions read_definitions(const Element& root, const Case& input) {
  Definitions defined;
  defined.sets = read_sets(root, input.grid);
  for (const NamedShape& set : defined.sets) defined.set_names.push_back(set.name);
  const Elements functions = members(root, "Functions");
  defined.function_names = names_of(functions);
  for (const Element* function : functions) defined.functions.push_back(read_table(*function));
  return defined;
}

/// Which names one part of a path matches. A part is a pattern, or a list such as `{a b}`.
std::vector<bool> match_part(const Attribute& path, const std::string& part, std::string_view kind,
                             const std::vector<std::string>& names) {
  std::vector<bool> matched(names.size());
  for (const std::string& pattern : split(part, "{} \t\r\n")) {
    for (const int index : matches(path, pattern, kind, names)) matched[index] = true;
  }
  return matched;
}

/// `[mesh/][Level0/]ElementRegions[/region[/block]]`, in which omitted parts mean all.
std::vector<bool> blocks_under(const Attribute& path, const Case& input) {
  std::vector<std::string> parts = split(trim(path.value), "/");
  for (const std::string& prefix : {input.grid.name, std::string("Level0")}) {
    if (parts.size() > 1 && fnmatch(parts.front().c_str(), prefix.c_str(), 0) == 0)
      parts.erase(parts.begin());
  }
  if (parts.empty() || parts.size() > 3) {
    throw bad_value(path, "a path to cells is ElementRegions[/region[/block]]");
  }
  if (look_up(path, parts[0], "object",
              {"ElementRegions", "faceManager", "nodeManager", "edgeManager"}) != 0) {
    throw unsupported(path, "values on faces, edges or nodes");
  }
  parts.resize(3, "*");

  std::vector<std::string> regions;
  for (const Region& region : input.regions) regions.push_back(region.name);
  const std::vector<bool> in_regions = match_part(path, parts[1], "region", regions);
  std::vector<bool> blocks = match_part(path, parts[2], "cell block", input.grid.block_names);
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    blocks[block] = blocks[block] && in_regions[input.region_of_block[block]];
  }
  if (!contains(blocks, true)) throw bad_value(path, "that region holds no such block");
  return blocks;
}

Specification read_specification(const Element& element, const Definitions& defined, Case& input) {
  Specification entry;
  entry.where = element.where;
  entry.name = get<std::string>(element, "name");
  const Attribute* path = find(element, "objectPath");
  entry.blocks =
      path ? blocks_under(*path, input) : std::vector<bool>(input.region_of_block.size(), true);

  const Attribute& sets = require(element, "setNames");
  for (const std::string& name : value_of<std::vector<std::string>>(sets)) {
    entry.sets.push_back(defined.sets[look_up(sets, name, "set", defined.set_names)]);
  }
  if (entry.sets.empty()) throw bad_value(sets, "name at least one set");

  read(element, "scale", entry.scale);
  read(element, "beginTime", entry.begin);
  read(element, "endTime", entry.end);
  if (const Attribute* name = find(element, "functionName"); name && !name->value.empty()) {
    const auto function = value_of<std::string>(*name);
    entry.function =
        defined.functions[look_up(*name, function, "function", defined.function_names)];
    if (entry.function->variables.empty()) {
      throw bad_value(*name, "that function needs inputVarNames, such as { time }");
    }
  }
  if (!find(element, "scale")) {
    add_warning(input, element.where,
                "there is no scale, so as in GEOS the value is 0, even with a function");
  }
  return entry;
}

/// Finds the field, and narrows the entry to the regions that have it.
Field read_field(const Element& element, const Case& input, Specification& entry) {
  const Attribute& attribute = require(element, "fieldName");
  const auto name = value_of<std::string>(attribute);
  if (name == "temperature") throw unsupported(attribute, "a temperature field");

  // In the order of Field.
  const auto fields_of = [](const Region& region) -> std::vector<std::string> {
    return {"pressure", region.porosity_name + "_referencePorosity",
            region.permeability_name + "_permeability", "netToGross"};
  };
  std::vector<std::string> valid;
  std::optional<Field> field;
  for (std::size_t block = 0; block < entry.blocks.size(); ++block) {
    if (!entry.blocks[block]) continue;
    const std::vector<std::string> fields = fields_of(input.regions[input.region_of_block[block]]);
    entry.blocks[block] = contains(fields, name);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i] == name) field = static_cast<Field>(i);
      if (!contains(valid, fields[i])) valid.push_back(fields[i]);
    }
  }
  if (!field) look_up(attribute, name, "field", valid);
  return field.value();
}

void read_field_specification(const Element& element, Specification entry, Case& input) {
  const Field field = read_field(element, input, entry);
  int component = -1;
  read(element, "component", component);
  if (component < -1 || component >= (field == Field::permeability ? 3 : 1)) {
    throw bad_value(require(element, "component"),
                    "give 0, 1 or 2 for a permeability's x, y or z, or -1 for the whole field");
  }

  bool initial = false;
  read(element, "initialCondition", initial);
  if (initial) {
    input.initial_values.push_back({std::move(entry), field, component});
  } else if (field == Field::pressure) {
    input.pins.push_back(std::move(entry));
  } else {
    add_warning(
        input, element.where,
        fmt::format("as in GEOS, '{}' has no effect without initialCondition=\"1\"", entry.name));
  }
}

}  // namespace

void read_specifications(const Element& root, Case& input) {
  const Definitions defined = read_definitions(root, input);
  const Elements elements = members(root, "FieldSpecifications");
  names_of(elements);
  for (const Element* element : elements) {
    Specification entry = read_specification(*element, defined, input);
    if (element->tag == "SourceFlux") {
      support_only(*element, "initialCondition", false, "a source as an initial condition");
      input.sources.push_back(std::move(entry));
    } else {
      read_field_specification(*element, std::move(entry), input);
    }
  }
}

}  // namespace flow3d::deck
