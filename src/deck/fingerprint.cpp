// What a restart knows of its deck. Restart files hold these checksums, so they must not change.

#include <fmt/format.h>

#include "core/checksum.hpp"
#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

/// A run may be resumed with other values of these. A table, a mesh or a well counts by its
/// numbers, wherever its files are.
const std::vector<std::string> free_to_change = split(
    "Benchmarks Parameters LinearSolverParameters NonlinearSolverParameters maxTime maxCycle "
    "maxRuntime logLevel coordinateFiles voxelFile file partitionMethod partitionRefinement "
    "errorSetMode");

/// A canonical form of the value, independent of blanks and of how numbers are spelt.
std::string normalised(const std::string& value) {
  std::string text;
  for (const std::string& word : split(value, "{}, \t\r\n")) {
    const std::optional<double> number = parse_real(word);
    text += (number ? fmt::format("{:.16e}", *number) : word) + ' ';
  }
  return text;
}

void add_attributes(const Element& element, std::uint64_t& sum) {
  std::map<std::string, std::string> attributes;
  for (const Attribute& attribute : element.attributes) {
    if (!contains(free_to_change, attribute.name))
      attributes[attribute.name] = normalised(attribute.value);
  }
  sum = checksum(element.tag + '<', sum);
  for (const auto& [name, value] : attributes)
    sum = checksum(fmt::format("{}={};", name, value), sum);
}

void add_element(const Element& element, std::uint64_t& sum) {
  add_attributes(element, sum);
  for (const Element& child : element.children) {
    if (!contains(free_to_change, child.tag)) add_element(child, sum);
  }
  sum = checksum(">", sum);
}

void add_numbers(const Function& function, std::uint64_t& sum) {
  const Table* table = std::get_if<Table>(&function.rule);
  if (table == nullptr) return;
  for (const std::vector<double>& axis : table->axes) sum = checksum(bytes_of(axis), sum);
  sum = checksum(bytes_of(table->values), sum);
}

/// The table that the attribute names, if the element has it.
void add_table(const Element& element, const char* name, const Functions& functions,
               std::uint64_t& sum) {
  const Attribute* mention = find(element, name);
  if (mention == nullptr || trim(mention->value).empty()) return;
  add_numbers(*functions.at(*mention, std::string(trim(mention->value)), "function"), sum);
}

/// An initial value, with the shapes and the functions that it names.
void add_with_references(const Element& element, const Element& root, const Functions& functions,
                         std::uint64_t& sum) {
  add_element(element, sum);
  const auto names_in = [&](const char* attribute) {
    const Attribute* list = find(element, attribute);
    return list ? split(list->value, "{}, \t\r\n") : std::vector<std::string>();
  };
  const auto is_named = [](const Element& other, const std::vector<std::string>& names) {
    return contains(names, std::string(trim(require(other, "name").value)));
  };
  const std::vector<std::string> sets = names_in("setNames");
  for (const Element* shape : members(root, "Geometry")) {
    if (is_named(*shape, sets)) add_element(*shape, sum);
  }
  const std::vector<std::string> used =
      names_in(element.tag == "CompositeFunction" ? "functionNames" : "functionName");
  for (const Element* function : members(root, "Functions")) {
    if (!is_named(*function, used)) continue;
    const Attribute& name = require(*function, "name");
    add_numbers(*functions.at(name, std::string(trim(name.value)), "function"), sum);
    add_with_references(*function, root, functions, sum);
  }
}

/// Checksums of the reservoir and its initial state, which must not change across a restart. Wells,
/// conditions, events and outputs may change.
Fingerprint of_reservoir(const Element& root, const Functions& functions, const Case& input) {
  Fingerprint sums;
  add_attributes(mesh_element(root), sums["Mesh"]);
  if (input.mesh.file) sums["Mesh"] ^= input.mesh.file->outline.checksum;
  for (const Element* region : members(root, "ElementRegions", "CellElementRegion"))
    add_element(*region, sums["ElementRegions"]);
  for (const char* block : {"Constitutive", "NumericalMethods"}) {
    for (const Element* member : members(root, block)) {
      add_element(*member, sums[block]);
      add_table(*member, "viscosityTableName", functions, sums[block]);
    }
  }
  std::vector<double> of_solver{input.gravity[0], input.gravity[1], input.gravity[2]};
  for (const Region& region : input.regions) of_solver.push_back(region.simulated ? 1 : 0);
  if (input.heat) of_solver.push_back(input.temperature);
  sums["Solvers"] = checksum(bytes_of(of_solver));
  for (const Element* entry : members(root, "FieldSpecifications")) {
    const Attribute* initial = find(*entry, "initialCondition");
    if (entry->tag == "HydrostaticEquilibrium" ||
        (initial && parse_real(trim(initial->value)) == 1.0))
      add_with_references(*entry, root, functions, sums["FieldSpecifications"]);
    if (input.heat)
      add_table(*entry, "temperatureVsElevationTableName", functions, sums["FieldSpecifications"]);
  }
  return sums;
}

/// A checksum of each whole block. Restart files of format 1 have only these.
Fingerprint of_blocks(const Element& root, const Functions& functions, const Case& input) {
  Fingerprint sums;
  for (const Element& block : root.children) {
    if (!contains(free_to_change, block.tag)) add_element(block, sums[block.tag]);
  }
  if (input.mesh.file) sums["Mesh"] ^= input.mesh.file->outline.checksum;
  for (const Well& well : input.wells) {
    if (well.from_file) sums["Mesh"] = checksum(bytes_of(well.nodes), sums["Mesh"]);
  }
  for (const std::shared_ptr<const Function>& function : functions.items)
    add_numbers(*function, sums["Functions"]);
  return sums;
}

}  // namespace

void take_fingerprint(const Element& root, const Functions& functions, Case& input) {
  input.fingerprint = of_reservoir(root, functions, input);
  input.block_checksums = of_blocks(root, functions, input);
}

}  // namespace flow3d::deck
