// Reads the models in <Constitutive>, and the <ElementRegions> that use them.

#include <fmt/format.h>

#include "deck/readers.hpp"

namespace flow3d::deck {

// <Constitutive>

namespace {

using Kind = PermeabilityLaw::Kind;

void read_porosity(const Element& element, Region& region) {
  region.porosity_name = get<std::string>(element, "name");
  region.porosity = get<double>(element, "defaultReferencePorosity", non_negative);
  region.material.pores = {get<double>(element, "referencePressure"),
                           get<double>(element, "compressibility", non_negative)};
}

void read_pressure_law(const Element& element, Region& region) {
  PermeabilityLaw& law = region.material.permeability;
  const bool hyperbolic = choice(element, "pressureModelType", "Hyperbolic Exponential") == 0;
  const Rule nonzero{[](double a) { return a != 0; }, "other than 0 in the Hyperbolic law"};
  law.kind = hyperbolic ? Kind::hyperbolic : Kind::exponential;
  law.a = get<Vec3>(element, "pressureDependenceConstants", hyperbolic ? nonzero : any);
  law.pressure = get<double>(element, "referencePressure");
  read(element, "maxPermeability", law.limit, positive);

  const Attribute& reference = require(element, "referencePermeabilityComponents");
  const Vec3& k = region.permeability = value_of<Vec3>(reference, non_negative);
  if (hyperbolic && std::max({k[0], k[1], k[2]}) > law.limit) {
    throw bad_value(reference, fmt::format("it exceeds maxPermeability, {}", law.limit));
  }
}

void read_permeability(const Element& element, Region& region) {
  region.permeability_name = get<std::string>(element, "name");
  if (element.tag == "PressurePermeability") return read_pressure_law(element, region);
  if (element.tag == "ConstantPermeability") {
    const Attribute& components = require(element, "permeabilityComponents");
    const auto k = value_of<std::vector<double>>(components);
    if (k.size() != 6) {
      region.permeability = value_of<Vec3>(components, non_negative);
      return;
    }
    if (std::min({k[0], k[1], k[2]}) < 0)
      throw bad_value(components, "the first three are xx, yy and zz, and cannot be negative");
    region.permeability = {k[0], k[1], k[2]};
    region.cross_permeability = {k[3], k[4], k[5]};
    return;
  }
  Vec3 anisotropy{1, 1, 1};
  read(element, "anisotropy", anisotropy, non_negative);
  const double size = get<double>(element, "sphericity", positive) *
                      get<double>(element, "particleDiameter", positive);
  region.permeability = size * size / 180 * anisotropy;
  region.material.permeability.kind = Kind::carman_kozeny;
}

/// flow3d has no fractures, but a deck may hold their models unused.
bool is_of_fracture(const Element& model) {
  return model.tag.find("ParallelPlates") != std::string::npos;
}

Region read_model(const Element& model, const Elements& models) {
  constexpr std::string_view solid = "CompressibleSolid";
  Region part;
  if (is_of_fracture(model)) return part;
  if (model.tag.find("SinglePhaseFluid") != std::string::npos) {
    read_fluid(model);
  } else if (model.tag == "PressurePorosity") {
    read_porosity(model, part);
  } else if (starts_with(model.tag, solid)) {
    part_of(model, "solidModelName", "NullModel", models);
    read_porosity(part_of(model, "porosityModelName", "PressurePorosity", models), part);
    read_permeability(
        part_of(model, "permeabilityModelName", model.tag.substr(solid.size()), models), part);
  } else if (model.tag.find("Permeability") != std::string::npos) {
    read_permeability(model, part);
  }
  return part;
}

}  // namespace

const Element& part_of(const Element& rock, std::string_view name, std::string_view tag,
                       const Elements& models) {
  const Elements candidates = with_tag(models, tag);
  return *candidates[look_up(require(rock, name), tag, candidates)];
}

Fluid read_fluid(const Element& element) {
  Fluid fluid;
  // GEOS ignores the two default values. flow3d uses them only if the reference values are absent.
  fluid.density =
      get<double>(element, "defaultDensity", find(element, "referenceDensity") ? any : positive);
  fluid.viscosity = get<double>(element, "defaultViscosity",
                                find(element, "referenceViscosity") ? any : positive);
  read(element, "referencePressure", fluid.pressure);
  read(element, "referenceDensity", fluid.density, positive);
  read(element, "compressibility", fluid.compressibility, non_negative);
  read(element, "referenceViscosity", fluid.viscosity, positive);
  read(element, "viscosibility", fluid.viscosibility, non_negative);
  for (const char* name : {"densityModelType", "viscosityModelType"}) {
    const Attribute* law = find(element, name);
    if (law && trim(law->value) == "quadratic") throw unsupported(*law, "the quadratic law");
  }
  read_choice(element, "densityModelType", "linear exponential", fluid.density_law);
  read_choice(element, "viscosityModelType", "linear exponential", fluid.viscosity_law);
  if (starts_with(element.tag, "Thermal")) fluid.density_law = Law::exponential;
  return fluid;
}

Catalogue<Region> read_models(const Elements& models) {
  Catalogue<Region> parts{names_of(models), {}};
  for (const Element* model : models) parts.items.push_back(read_model(*model, models));
  return parts;
}

// <ElementRegions>

namespace {

constexpr int no_region = -1;
constexpr std::size_t max_regions = 256;  // The kernels keep a cell's region in one byte.

Region read_region(const Element& element, bool simulated, const Elements& models,
                   const Catalogue<Region>& parts) {
  const Attribute& list = require(element, "materialList");
  Region region;
  for (const auto& name : value_of<std::vector<std::string>>(list)) {
    const Region& part = parts.at(list, name, "material");
    if (!part.porosity_name.empty() && !part.permeability_name.empty()) region = part;
  }
  if (simulated) {
    if (is_of_fracture(material_of(element, "CompressibleSolid", models)))
      throw unsupported(list, "the permeability of a fracture");
    const Element& fluid = fluid_of(element, models);
    region.fluid_name = get<std::string>(fluid, "name");
    region.material.fluid = read_fluid(fluid);
    region.names_density_law =
        find(fluid, "densityModelType") || region.material.fluid.density_law != Law::linear;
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

/// The pattern for the blocks of all shapes with this attribute. As in GEOS, -1 means no attribute.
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
  const std::vector<std::string>& blocks = input.mesh.block_names;
  const int region = static_cast<int>(input.regions.size()) - 1;
  const Attribute& list = require(element, "cellBlocks");
  for (std::string pattern : value_of<std::vector<std::string>>(list)) {
    if (input.mesh.file && is_empty_block(pattern, blocks)) continue;
    if (input.mesh.file && parse_integer(pattern)) pattern = with_attribute(list, pattern, blocks);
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

const Element& material_of(const Element& region, std::string_view kind, const Elements& models) {
  const Attribute& list = require(region, "materialList");
  const std::vector<std::string> names = names_of(models);
  Elements found;
  for (const std::string& name : value_of<std::vector<std::string>>(list)) {
    const Element* model = models[look_up(list, name, "material", names)];
    if (model->tag.find(kind) != std::string::npos) found.push_back(model);
  }
  if (found.size() != 1) {
    throw bad_value(list,
                    fmt::format("it lists {} models of the kind {}; give one", found.size(), kind));
  }
  return *found.front();
}

const Element& fluid_of(const Element& region, const Elements& models) {
  return material_of(region, "CompressibleSinglePhaseFluid", models);
}

std::vector<std::string> target_regions(const Element& root, const Element& solver,
                                        const Case& input) {
  const std::vector<std::string> regions = names_of(members(root, "ElementRegions"));
  const Attribute& list = require(solver, "targetRegions");
  auto names = value_of<std::vector<std::string>>(list);
  for (std::string& name : names) {
    if (const std::string mesh = input.mesh.name + "/"; starts_with(name, mesh)) {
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
  const Element& solver = flow_solver(root);
  const std::vector<std::string> targets = target_regions(root, solver, input);

  input.region_of_block.assign(input.mesh.block_names.size(), no_region);
  for (const Element* element : members(root, "ElementRegions")) {
    if (const Attribute* mesh = find(*element, "meshBody"); mesh && !mesh->value.empty()) {
      look_up(*mesh, value_of<std::string>(*mesh), "mesh", {input.mesh.name});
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
    throw bad_input(input.mesh.where,
                    fmt::format("the block '{}' is in no region; list it in the cellBlocks of a "
                                "<CellElementRegion>",
                                input.mesh.block_names[block]));
  }
  if (std::none_of(input.region_of_block.begin(), input.region_of_block.end(),
                   [&](int region) { return input.regions[region].simulated; })) {
    throw bad_value(require(solver, "targetRegions"), "list a region that has cells");
  }
}

}  // namespace flow3d::deck
