// <Constitutive>

#include <fmt/format.h>

#include "deck/readers.hpp"

namespace flow3d::deck {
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
    region.permeability = get<Vec3>(element, "permeabilityComponents", non_negative);
    return;
  }
  Vec3 anisotropy{1, 1, 1};
  read(element, "anisotropy", anisotropy, non_negative);
  const double size = get<double>(element, "sphericity", positive) *
                      get<double>(element, "particleDiameter", positive);
  region.permeability = size * size / 180 * anisotropy;
  region.material.permeability.kind = Kind::carman_kozeny;
}

/// The model that an attribute of the rock names, which must be of the given kind.
const Element& part_of(const Element& rock, std::string_view name, const std::string& tag,
                       const Elements& models) {
  const Elements candidates = with_tag(models, tag);
  return *candidates[look_up(require(rock, name), tag, candidates)];
}

Region read_model(const Element& model, const Elements& models) {
  constexpr std::string_view solid = "CompressibleSolid";
  Region part;
  if (model.tag == "CompressibleSinglePhaseFluid") {
    read_fluid(model);
  } else if (model.tag == "PressurePorosity") {
    read_porosity(model, part);
  } else if (starts_with(model.tag, solid)) {
    part_of(model, "solidModelName", "NullModel", models);
    read_porosity(part_of(model, "porosityModelName", "PressurePorosity", models), part);
    read_permeability(
        part_of(model, "permeabilityModelName", model.tag.substr(solid.size()), models), part);
  } else if (model.tag != "NullModel") {
    read_permeability(model, part);
  }
  return part;
}

}  // namespace

Fluid read_fluid(const Element& element) {
  Fluid fluid;
  // GEOS ignores these two, but a deck that has no reference values can only mean them.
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
  return fluid;
}

Catalogue<Region> read_models(const Elements& models) {
  Catalogue<Region> parts{names_of(models), {}};
  for (const Element* model : models) parts.items.push_back(read_model(*model, models));
  return parts;
}

}  // namespace flow3d::deck
