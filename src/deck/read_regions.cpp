// <ElementRegions>

#include <fmt/format.h>

#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

constexpr int no_region = -1;
constexpr std::size_t max_regions = 256;  // The kernels keep a cell's region in one byte.

/// The one model in a region's materialList whose tag begins so.
const Element& material_of(const Element& region, std::string_view kind, const Elements& models) {
  const Attribute& list = require(region, "materialList");
  const std::vector<std::string> names = names_of(models);
  Elements found;
  for (const std::string& name : value_of<std::vector<std::string>>(list)) {
    const Element* model = models[look_up(list, name, "material", names)];
    if (starts_with(model->tag, kind)) found.push_back(model);
  }
  if (found.size() != 1) {
    throw bad_value(list,
                    fmt::format("it lists {} models of the kind {}; give one", found.size(), kind));
  }
  return *found.front();
}

Region read_region(const Element& element, bool simulated, const Elements& models,
                   const Catalogue<Region>& parts) {
  const Attribute& list = require(element, "materialList");
  Region region;
  for (const auto& name : value_of<std::vector<std::string>>(list)) {
    const Region& part = parts.at(list, name, "material");
    if (!part.porosity_name.empty() && !part.permeability_name.empty()) region = part;
  }
  if (simulated) {
    material_of(element, "CompressibleSolid", models);
    const Element& fluid = fluid_of(element, models);
    region.fluid_name = get<std::string>(fluid, "name");
    region.material.fluid = read_fluid(fluid);
    region.names_density_law = find(fluid, "densityModelType") != nullptr;
  }
  region.where = element.where;
  region.name = get<std::string>(element, "name");
  region.simulated = simulated;
  return region;
}

/// GEOS has a block for each attribute with each shape, and so a deck may name one without cells.
bool is_empty_block(const std::string& name, const std::vector<std::string>& blocks) {
  const std::vector<std::string> wanted = split(name, "_");
  const auto some_block_has = [&](int part) {
    return std::any_of(blocks.begin(), blocks.end(), [&](const std::string& block) {
      const std::vector<std::string> parts = split(block, "_");
      return (part == 0 ? parts.front() : parts.back()) == wanted[part];
    });
  };
  return wanted.size() == 2 && !contains(blocks, name) && some_block_has(0) && some_block_has(1);
}

/// The pattern for a file's cells of all shapes. As in GEOS, the attribute -1 is none.
std::string with_attribute(const Attribute& list, const std::string& value,
                           const std::vector<std::string>& blocks) {
  if (value == "-1") return "[a-z]*";
  if (std::none_of(blocks.begin(), blocks.end(),
                   [](const std::string& name) { return contains(name, '_'); })) {
    throw bad_value(list,
                    "the mesh's cells have no attribute; name their array in regionAttribute");
  }
  return value + "_*";
}

void claim_blocks(const Element& element, Case& input) {
  const std::vector<std::string>& blocks = input.grid.block_names;
  const int region = static_cast<int>(input.regions.size()) - 1;
  const Attribute& list = require(element, "cellBlocks");
  for (std::string pattern : value_of<std::vector<std::string>>(list)) {
    if (input.grid.file && is_empty_block(pattern, blocks)) continue;
    if (input.grid.file && parse_integer(pattern)) pattern = with_attribute(list, pattern, blocks);
    for (const int block : matches(list, pattern, "cell block", blocks)) {
      int& owner = input.region_of_block[block];
      if (owner != no_region && owner != region) {
        throw bad_value(list, fmt::format("the block '{}' is already in the region '{}'",
                                          blocks[block], input.regions[owner].name));
      }
      owner = region;
    }
  }
}

}  // namespace

const Element& fluid_of(const Element& region, const Elements& models) {
  return material_of(region, "CompressibleSinglePhaseFluid", models);
}

std::vector<std::string> target_regions(const Element& root, const Element& solver,
                                        const Case& input) {
  const std::vector<std::string> regions = names_of(members(root, "ElementRegions"));
  const Attribute& list = require(solver, "targetRegions");
  auto names = value_of<std::vector<std::string>>(list);
  for (std::string& name : names) {
    if (const std::string mesh = input.grid.name + "/"; starts_with(name, mesh)) {
      name.erase(0, mesh.size());
    }
    look_up(list, name, "region", regions);
  }
  return names;
}

void read_regions(const Element& root, Case& input) {
  for (const char* block : {"Constitutive", "ElementRegions"}) {
    if (const Elements repeats = children(root, block); repeats.size() > 1) {
      add_warning(input, repeats[1]->where,
                  fmt::format("flow3d reads this second <{}> too; GEOS would skip it", block));
    }
  }

  const Elements models = members(root, "Constitutive");
  const Catalogue<Region> parts = read_models(models);
  const Elements solvers = members(root, "Solvers", "SinglePhaseFVM");
  const Element& solver = exactly_one(solvers, root, "Solvers", "SinglePhaseFVM");
  const std::vector<std::string> targets = target_regions(root, solver, input);

  input.region_of_block.assign(input.grid.block_names.size(), no_region);
  for (const Element* element : members(root, "ElementRegions")) {
    if (const Attribute* mesh = find(*element, "meshBody"); mesh && !mesh->value.empty()) {
      look_up(*mesh, value_of<std::string>(*mesh), "mesh", {input.grid.name});
    }
    if (element->tag != "CellElementRegion") continue;
    if (input.regions.size() == max_regions) {
      throw bad_input(element->where, fmt::format("the limit is {} regions of cells", max_regions));
    }
    support_only(*element, "coarseningRatio", 0.0, "coarsened regions");
    const bool simulated = contains(targets, get<std::string>(*element, "name"));
    input.regions.push_back(read_region(*element, simulated, models, parts));
    claim_blocks(*element, input);
  }

  for (std::size_t block = 0; block < input.region_of_block.size(); ++block) {
    if (input.region_of_block[block] != no_region) continue;
    throw bad_input(input.grid.where,
                    fmt::format("the block '{}' is in no region; list it in the cellBlocks of a "
                                "<CellElementRegion>",
                                input.grid.block_names[block]));
  }
  if (std::none_of(input.region_of_block.begin(), input.region_of_block.end(),
                   [&](int region) { return input.regions[region].simulated; })) {
    throw bad_value(require(solver, "targetRegions"), "list a region that has cells");
  }
}

}  // namespace flow3d::deck
