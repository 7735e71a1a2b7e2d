// The wells of a mesh, with their regions and controls.

#include <fmt/format.h>

#include <utility>

#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

void warn_of_unused_skin(const Well& well, Case& input) {
  for (const Perforation& perforation : well.perforations) {
    if (perforation.index < 0 || perforation.skin == 0) continue;
    add_warning(input, perforation.where, "skinFactor has no effect beside transmissibility");
  }
}

}  // namespace

void read_wells(const Element& root, const Functions& functions, Case& input) {
  Elements elements;
  for (const Element& well : mesh_element(root).children) elements.push_back(&well);
  const Elements regions = members(root, "ElementRegions", "WellElementRegion");
  const Element* solver = well_solver(root);
  if (solver == nullptr && !elements.empty()) {
    throw bad_input(elements.front()->where,
                    "a well needs a <SinglePhaseWell> or a <WellManager> among the solvers");
  }
  Catalogue<WellControls> controls;
  std::vector<std::string> simulated;
  if (solver != nullptr) {
    controls = read_well_solver(*solver, functions, input);
    simulated = target_regions(root, *solver, input);
  }

  names_of(elements);
  Catalogue<const Element*> unused{names_of(regions), regions};
  for (const Element* element : elements) {
    Well well;
    well.where = element->where;
    well.name = get<std::string>(*element, "name");
    read_trajectory(*element, well);
    well.from_file = element->tag == "VTKWell";
    well.controls = controls.at(require(*element, "wellControlsName"),
                                get<std::string>(*element, "wellControlsName"), "well control");

    const Attribute& mention = require(*element, "wellRegionName");
    well.region_name = value_of<std::string>(mention);
    const Element* region = std::exchange(
        unused.items[look_up(mention, well.region_name, "<WellElementRegion>", unused.names)],
        nullptr);
    if (region == nullptr)
      throw bad_value(mention, "another well has that region; give each its own");
    if (!contains(simulated, well.region_name)) {
      require(*region, "materialList");
      add_warning(input, well.where,
                  fmt::format("'{}' is left out: its region is not among the "
                              "targetRegions of the wells' solver",
                              well.name));
      continue;
    }
    const Elements models = members(root, "Constitutive");
    const Element& fluid = fluid_of(*region, models);
    well.fluid_name = get<std::string>(fluid, "name");
    well.fluid = read_fluid(fluid);
    warn_of_unused_skin(well, input);
    input.wells.push_back(std::move(well));
  }
  for (const Element* region : unused.items) {
    if (region) throw bad_input(region->where, "no well has this region; remove it");
  }
}

}  // namespace flow3d::deck
