// <ElementRegions> and <Constitutive>

#include <fmt/core.h>

#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

constexpr int no_region = -1;
constexpr std::size_t max_regions = 256;  // The kernels keep a cell's region in one byte.

Fluid read_fluid(const Element& element, Case& input) {
  Fluid fluid;
  read(element, "referencePressure", fluid.pressure);
  read(element, "referenceDensity", fluid.density, positive);
  read(element, "compressibility", fluid.compressibility, non_negative);
  read(element, "referenceViscosity", fluid.viscosity, positive);
  read(element, "viscosibility", fluid.viscosibility, non_negative);

  for (const char* law : {"densityModelType", "viscosityModelType"}) {
    if (choice(element, law, "linear exponential quadratic").value_or(0) != 0) {
      throw bad_value(require(element, law), "GEOS and flow3d have only the linear law");
    }
  }
  for (const auto& [quantity, used] :
       {std::pair{"Density", fluid.density}, {"Viscosity", fluid.viscosity}}) {
    const Attribute& ignored = require(element, fmt::format("default{}", quantity));
    if (value_of<double>(ignored) != used && !find(element, fmt::format("reference{}", quantity))) {
      add_warning(
          input, ignored.where,
          fmt::format("as in GEOS, {} has no effect; the fluid has {} until you set reference{}",
                      ignored.name, used, quantity));
    }
  }
  return fluid;
}

/// The model that an attribute of the rock names, which must be of the given kind.
const Element& part_of(const Element& rock, std::string_view name, const std::string& tag,
                       const Elements& models) {
  Elements candidates;
  std::copy_if(models.begin(), models.end(), std::back_inserter(candidates),
               [&](const Element* model) { return model->tag == tag; });
  return *candidates[look_up(require(rock, name), tag, candidates)];
}

void read_porosity(const Element& element, Region& region) {
  region.porosity_name = get<std::string>(element, "name");
  region.porosity = get<double>(element, "defaultReferencePorosity", non_negative);
  region.pores = {get<double>(element, "referencePressure"),
                  get<double>(element, "compressibility", non_negative)};
}

void read_permeability(const Element& element, Region& region) {
  region.permeability_name = get<std::string>(element, "name");
  region.permeability = get<Vec3>(element, "permeabilityComponents", non_negative);
}

/// A region with just this model's part of it filled in.
Region read_model(const Element& model, const Elements& models, Case& input) {
  Region part;
  if (model.tag == "CompressibleSinglePhaseFluid") {
    part.fluid = read_fluid(model, input);
  } else if (model.tag == "PressurePorosity") {
    read_porosity(model, part);
  } else if (model.tag == "ConstantPermeability") {
    read_permeability(model, part);
  } else if (model.tag == "CompressibleSolidConstantPermeability") {
    part_of(model, "solidModelName", "NullModel", models);
    read_porosity(part_of(model, "porosityModelName", "PressurePorosity", models), part);
    read_permeability(part_of(model, "permeabilityModelName", "ConstantPermeability", models),
                      part);
  }
  return part;
}

Region read_region(const Element& element, const Elements& models,
                   const std::vector<Region>& parts) {
  const Attribute& list = require(element, "materialList");
  const std::vector<std::string> names = names_of(models);
  std::vector<int> fluids;
  std::vector<int> rocks;
  for (const std::string& name : value_of<std::vector<std::string>>(list)) {
    const int model = look_up(list, name, "material", names);
    if (models[model]->tag == "CompressibleSinglePhaseFluid") fluids.push_back(model);
    if (models[model]->tag == "CompressibleSolidConstantPermeability") rocks.push_back(model);
  }
  if (fluids.size() != 1 || rocks.size() != 1) {
    throw bad_value(list,
                    "list one CompressibleSinglePhaseFluid and one "
                    "CompressibleSolidConstantPermeability");
  }

  Region region = parts[rocks.front()];
  region.where = element.where;
  region.name = get<std::string>(element, "name");
  region.fluid_name = names[fluids.front()];
  region.fluid = parts[fluids.front()].fluid;
  return region;
}

void claim_blocks(const Element& element, Case& input) {
  const std::vector<std::string>& blocks = input.grid.block_names;
  const int region = static_cast<int>(input.regions.size()) - 1;
  const Attribute& list = require(element, "cellBlocks");
  for (const std::string& pattern : value_of<std::vector<std::string>>(list)) {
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

void read_regions(const Element& root, Case& input) {
  for (const char* block : {"Constitutive", "ElementRegions"}) {
    if (const Elements repeats = children(root, block); repeats.size() > 1) {
      add_warning(input, repeats[1]->where,
                  fmt::format("flow3d reads this second <{}> too; GEOS would skip it", block));
    }
  }

  const Elements models = members(root, "Constitutive");
  std::vector<Region> parts;
  for (const Element* model : models) parts.push_back(read_model(*model, models, input));

  const Elements regions = members(root, "ElementRegions");
  if (names_of(regions).size() > max_regions) {
    throw bad_input(regions[max_regions]->where,
                    fmt::format("the limit is {} regions", max_regions));
  }
  input.region_of_block.assign(input.grid.block_names.size(), no_region);
  for (const Element* element : regions) {
    support_only(*element, "coarseningRatio", 0.0, "coarsened regions");
    if (const Attribute* mesh = find(*element, "meshBody"); mesh && !mesh->value.empty()) {
      look_up(*mesh, value_of<std::string>(*mesh), "mesh", {input.grid.name});
    }
    input.regions.push_back(read_region(*element, models, parts));
    claim_blocks(*element, input);
  }

  for (std::size_t block = 0; block < input.region_of_block.size(); ++block) {
    if (input.region_of_block[block] != no_region) continue;
    throw bad_input(input.grid.where,
                    fmt::format("the block '{}' is in no region; list it in the cellBlocks of a "
                                "<CellElementRegion>",
                                input.grid.block_names[block]));
  }
}

}  // namespace flow3d::deck
