// objectPath and setNames

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

/// Which names one part of a path matches. A part is a pattern, or a list such as `{a b}`.
std::vector<bool> match_part(const Attribute& path, const std::string& part, std::string_view kind,
                             const std::vector<std::string>& names) {
  std::vector<bool> matched(names.size());
  for (const std::string& pattern : split(part, "{} \t\r\n")) {
    for (const int index : matches(path, pattern, kind, names)) matched[index] = true;
  }
  return matched;
}

/// Without `mesh/Level0/`, and without the groups that a path through GEOS's own tree names too.
std::vector<std::string> parts_of(const Attribute& path, const Case& input) {
  const std::vector<std::string> groups =
      split("Problem domain MeshBodies meshLevels elementRegionsGroup elementSubRegions");
  std::vector<std::string> parts = split(trim(path.value), "/");
  if (starts_with(trim(path.value), "/")) {
    const auto is_group = [&](const std::string& part) { return contains(groups, part); };
    parts.erase(std::remove_if(parts.begin(), parts.end(), is_group), parts.end());
  }
  for (const std::string& prefix : {input.grid.name, std::string("Level0")}) {
    const std::vector<std::string> patterns = split(parts.empty() ? "" : parts.front(), "{} ");
    const auto fits = [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), prefix.c_str(), 0) == 0;
    };
    if (std::any_of(patterns.begin(), patterns.end(), fits)) parts.erase(parts.begin());
  }
  if (parts.empty()) parts.emplace_back("ElementRegions");
  return parts;
}

}  // namespace

Objects read_objects(const Element& element, std::string_view name, const Case& input) {
  Objects objects{false, std::nullopt, std::vector<bool>(input.region_of_block.size(), true)};
  const Attribute* path = find(element, name);
  if (path == nullptr) return objects;
  std::vector<std::string> parts = parts_of(*path, input);
  if (parts.size() > 2 && parts[2] == "elementSubRegions") {
    parts.erase(parts.begin() + 2);
    throw bad_value(
        *path, fmt::format("this is an older GEOS's spelling; write {}", fmt::join(parts, "/")));
  }
  const int manager =
      look_up(*path, parts[0], "object",
              {"ElementRegions", "faceManager", "nodeManager", "edgeManager", "Solvers"});
  if (manager > 1) throw unsupported(*path, "values on nodes, edges or solvers");
  objects.faces = manager == 1;
  if (parts.size() > (objects.faces ? 1 : 3)) {
    throw bad_value(*path, "a path is faceManager, or ElementRegions[/region[/block]]");
  }
  parts.resize(3, "*");

  std::vector<std::string> regions;
  for (const Region& region : input.regions) regions.push_back(region.name);
  for (const Well& well : input.wells) {
    if (parts[1] == well.region_name) {
      matches(*path, parts[2], "block", {well.region_name + "UniqueSubRegion"});
      return {false, static_cast<int>(&well - input.wells.data()), {}};
    }
    regions.push_back(well.region_name);
  }
  const std::vector<bool> in_regions = match_part(*path, parts[1], "region", regions);
  objects.blocks = match_part(*path, parts[2], "cell block", input.grid.block_names);
  for (std::size_t block = 0; block < objects.blocks.size(); ++block) {
    objects.blocks[block] = objects.blocks[block] && in_regions[input.region_of_block[block]];
  }
  if (!contains(objects.blocks, true)) throw bad_value(*path, "that region holds no such block");
  return objects;
}

std::vector<bool> read_blocks_under(const Element& element, std::string_view name,
                                    const Case& input) {
  const Objects objects = read_objects(element, name, input);
  if (objects.faces || objects.well) {
    throw bad_value(require(element, name),
                    "this must lead to cells, as ElementRegions[/region[/block]]");
  }
  return objects.blocks;
}

std::vector<NamedShape> read_set_names(const Attribute& list, const Definitions& defined) {
  std::vector<NamedShape> sets;
  for (const std::string& name : value_of<std::vector<std::string>>(list)) {
    sets.push_back({name, defined.sets.at(list, name, "set")});
  }
  return sets;
}

}  // namespace flow3d::deck
