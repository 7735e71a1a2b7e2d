// What a restart knows of its deck. Restart files hold these checksums, so they must not change.

#include <fmt/format.h>

#include "core/checksum.hpp"
#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

/// A run may be resumed with other values of these: to go on for longer, or to get past a failure.
/// A table, a mesh or a well counts by its numbers, wherever its files are.
const std::vector<std::string> free_to_change = split(
    "Benchmarks Parameters LinearSolverParameters NonlinearSolverParameters maxTime maxCycle "
    "maxRuntime logLevel coordinateFiles voxelFile file partitionMethod partitionRefinement");

/// The same however blanks and numbers are typed.
std::string normalised(const std::string& value) {
  std::string text;
  for (const std::string& word : split(value, "{}, \t\r\n")) {
    const std::optional<double> number = parse_real(word);
    text += (number ? fmt::format("{:.16e}", *number) : word) + ' ';
  }
  return text;
}

void add_element(const Element& element, std::uint64_t& sum) {
  std::map<std::string, std::string> attributes;
  for (const Attribute& attribute : element.attributes) {
    if (!contains(free_to_change, attribute.name))
      attributes[attribute.name] = normalised(attribute.value);
  }
  sum = checksum(element.tag + '<', sum);
  for (const auto& [name, value] : attributes)
    sum = checksum(fmt::format("{}={};", name, value), sum);
  for (const Element& child : element.children) {
    if (!contains(free_to_change, child.tag)) add_element(child, sum);
  }
  sum = checksum(">", sum);
}

}  // namespace

void take_fingerprint(const Element& root, const Functions& functions, Case& input) {
  for (const Element& block : root.children) {
    if (!contains(free_to_change, block.tag)) add_element(block, input.fingerprint[block.tag]);
  }
  std::uint64_t& mesh = input.fingerprint["Mesh"];
  if (input.grid.file) mesh ^= input.grid.file->outline.checksum;
  for (const Well& well : input.wells) {
    if (well.from_file) mesh = checksum(bytes_of(well.nodes), mesh);
  }
  for (const std::shared_ptr<const Function>& function : functions.items) {
    const Table* table = std::get_if<Table>(&function->rule);
    if (table == nullptr) continue;
    std::uint64_t& sum = input.fingerprint["Functions"];
    for (const std::vector<double>& axis : table->axes) sum = checksum(bytes_of(axis), sum);
    sum = checksum(bytes_of(table->values), sum);
  }
}

}  // namespace flow3d::deck
