// Reads <Outputs> and <Tasks>, and lists the fields that they can hold.

#include <fmt/format.h>

#include <set>

#include "case/case.hpp"
#include "core/config.hpp"
#include "deck/readers.hpp"

namespace flow3d::deck {

// The fields that an output can hold, under GEOS's names.

/// The `usual` fields are plotted by default, and the `others` only on request.
struct FieldNames {
  std::vector<std::string> usual, others;

  std::vector<std::string> all() const {
    std::vector<std::string> names = usual;
    names.insert(names.end(), others.begin(), others.end());
    return names;
  }
};

inline FieldNames field_names(const Region& region, const Case& input) {
  if (!region.simulated)
    return {{"elementCenter", "elementVolume", "ghostRank"}, {"localToGlobalMap"}};
  FieldNames names{{"elementCenter", "elementVolume", "ghostRank", "pressure", "deltaPressure",
                    "mass", "darcyVelocity", "temperature", region.fluid_name + "_density",
                    region.porosity_name + "_porosity", region.porosity_name + "_referencePorosity",
                    region.permeability_name + "_permeability"},
                   {"localToGlobalMap", "initialPressure", "mobility", "netToGross",
                    "gravityCoefficient", region.fluid_name + "_viscosity"}};
  if (input.mesh.is_corner_point) names.usual.emplace_back("gridIndex");
  if (!input.heat) return names;
  names.usual.insert(names.usual.end(),
                     {"energy", region.thermal.rock_name + "_internalEnergy",
                      region.thermal.conductivity_name + "_effectiveConductivity"});
  names.others.insert(names.others.end(), {"initialTemperature", region.fluid_name + "_enthalpy",
                                           region.fluid_name + "_internalEnergy"});
  return names;
}

inline FieldNames field_names(const Well& well) {
  return {{"elementCenter", "elementVolume", "ghostRank", "pressure", "connectionRate",
           "wellTemperature", well.fluid_name + "_density"},
          {well.fluid_name + "_viscosity"}};
}

inline const std::vector<std::string> face_field_names = {"faceCenter", "faceArea", "facePressure",
                                                          "permeabilityTransMultiplier"};

// <Outputs> and <Tasks>

namespace {

using Kind = Target::Kind;

std::vector<std::string> read_plot_fields(const Element& element, const Case& input) {
  std::set<std::string> usual;
  std::set<std::string> valid;
  const auto add = [&](const FieldNames& names) {
    usual.insert(names.usual.begin(), names.usual.end());
    for (const std::string& name : names.all()) valid.insert(name);
  };
  for (const Region& region : input.regions) add(field_names(region, input));
  for (const Well& well : input.wells) add(field_names(well));

  int level = 1;
  bool only_named = false;
  read(element, "plotLevel", level, non_negative);
  read(element, "onlyPlotSpecifiedFieldNames", only_named);
  std::set<std::string> fields = level > 1 ? valid : usual;
  if (only_named) fields.clear();
  if (const Attribute* list = find(element, "fieldNames")) {
    for (const std::string& name : value_of<std::vector<std::string>>(*list)) {
      look_up(*list, name, "plottable field", {valid.begin(), valid.end()});
      fields.insert(name);
    }
  }
  return {fields.begin(), fields.end()};
}

PlotOutput read_plot(const Element& element, Case& input) {
  const bool silo = element.tag == "Silo";
  const int regions = choice(element, "outputRegionType", "all cell well surface particle");
  PlotOutput plot{silo ? "plot" : get<std::string>(element, "name"),
                  choice(element, "format", "binary ascii") == 1, regions == 0 || regions == 1,
                  regions == 0 || regions == 2, read_plot_fields(element, input)};
  if (const Attribute* root = find(element, "plotFileRoot")) {
    plot.root = value_of<std::string>(*root);
    check_name(*root, plot.root);
  }
  for (const PlotOutput& other : input.plots) {
    if (other.root != plot.root) continue;
    throw bad_input(element.where, fmt::format("another output also writes {}.pvd; give this one "
                                               "its own plotFileRoot",
                                               plot.root));
  }
  bool ghosts = false;
  read(element, "writeGhostCells", ghosts);
  if (ghosts) add_warning(input, element.where, "flow3d writes each cell once, and no ghosts");
  if (silo) {
    add_warning(
        input, element.where,
        fmt::format("flow3d writes no Silo; this output becomes VTK, in {}.pvd", plot.root));
  }
  return plot;
}

Collection read_collection(const Element& element, const Definitions& defined, const Case& input) {
  const Attribute& path = require(element, "objectPath");
  const Objects objects = read_objects(element, "objectPath", input);
  Collection collection;
  Specification& selection = collection.selection;
  selection.where = element.where;
  selection.name = get<std::string>(element, "name");
  selection.blocks = objects.blocks;
  if (const Attribute* sets = find(element, "setNames"))
    selection.sets = read_set_names(*sets, defined);

  std::vector<std::string> fields = face_field_names;
  if (input.heat) fields.emplace_back("faceTemperature");
  if (objects.faces) {
    collection.objects = Collection::Objects::faces;
  } else if (objects.well) {
    if (!selection.sets.empty())
      throw bad_value(require(element, "setNames"), "a well's elements are in no set");
    collection.objects = Collection::Objects::well;
    collection.owner = *objects.well;
    fields = field_names(input.wells[collection.owner]).all();
  } else {
    std::set<int> regions;
    for (std::size_t block = 0; block < objects.blocks.size(); ++block) {
      if (objects.blocks[block]) regions.insert(input.region_of_block[block]);
    }
    if (regions.size() > 1)
      throw bad_value(path, "name one region, as ElementRegions/region/block");
    collection.owner = *regions.begin();
    fields = field_names(input.regions[collection.owner], input).all();
  }
  collection.field = get<std::string>(element, "fieldName");
  look_up(require(element, "fieldName"), collection.field, "recordable field", fields);
  bool without_centres = false;
  read(element, "disableCoordCollection", without_centres);
  collection.with_centres = !without_centres;
  return collection;
}

Statistics read_statistics(const Element& element, const Element& root, const Case& input) {
  look_up(require(element, "flowSolverName"), "flow solver", Elements{&flow_solver(root)});
  Statistics statistics;
  statistics.name = get<std::string>(element, "name");
  int level = 0;
  read(element, "logLevel", level);
  read(element, "writeCSV", statistics.to_csv);
  statistics.to_log = level > 0;
  if (element.tag == "SinglePhaseStatistics") return statistics;

  std::vector<std::string> names;
  for (const Specification& source : input.sources) names.push_back(source.name);
  const Attribute all{"fluxNames", "{ * }", element.where};
  const Attribute& list = find(element, "fluxNames") ? require(element, "fluxNames") : all;
  std::set<int> chosen;
  for (const std::string& pattern : value_of<std::vector<std::string>>(list)) {
    for (const int source : matches(list, pattern, "<SourceFlux>", names)) chosen.insert(source);
  }
  statistics.sources.emplace(chosen.begin(), chosen.end());
  return statistics;
}

void add_targets(const Element& parent, std::set<std::string>& paths) {
  for (const Element& child : parent.children) {
    if (child.tag.find("Event") == std::string::npos) continue;
    if (const Attribute* target = find(child, "target")) paths.emplace(trim(target->value));
    add_targets(child, paths);
  }
}

/// Adds a <TimeHistory>'s file to each collection that it lists as a source.
void read_history(const Element& element, bool targeted, const Catalogue<Target>& targets,
                  Case& input) {
  if (!config::has_hdf5) {
    throw bad_input(element.where,
                    "this flow3d was built without HDF5, which <TimeHistory> needs; "
                    "rebuild it with -DFLOW3D_ENABLE_HDF5=ON");
  }
  choice(element, "format", "hdf");
  std::string file = "TimeHistory";
  read(element, "filename", file);
  if (const Attribute* name = find(element, "filename")) check_name(*name, file);

  const Attribute& list = require(element, "sources");
  for (const std::string& path : value_of<std::vector<std::string>>(list)) {
    const Target source = targets.at(list, path, "task");
    if (source.kind != Kind::collection) throw bad_value(list, path + " is no <PackCollection>");
    Collection& collection = input.collections[source.index];
    for (const Collection& other : input.collections) {
      if (other.field != collection.field || !contains(other.files, file)) continue;
      throw bad_value(
          list, fmt::format("'{}' already writes {} to {}.hdf5; list '{}' in a <TimeHistory> with "
                            "another filename",
                            other.selection.name, other.field, file, collection.selection.name));
    }
    if (targeted) collection.files.push_back(file);
  }
}

template <class T>
Target append(Kind kind, T item, std::vector<T>& list) {
  list.push_back(std::move(item));
  return {kind, static_cast<int>(list.size()) - 1};
}

}  // namespace

Catalogue<Target> read_outputs(const Element& root, const Definitions& defined, Case& input) {
  std::set<std::string> targeted;
  add_targets(root, targeted);
  Catalogue<Target> targets;
  const auto add = [&](const Element& element, const std::string& path, Target target) {
    targets.add(path, target);
    if (targeted.count(path) > 0) return;
    add_warning(input, element.where,
                fmt::format("no event has the target {}, so it records nothing", path));
  };

  const Elements tasks = members(root, "Tasks");
  names_of(tasks);
  for (const Element* task : tasks) {
    add(*task, "/Tasks/" + get<std::string>(*task, "name"),
        task->tag == "PackCollection"
            ? append(Kind::collection, read_collection(*task, defined, input), input.collections)
            : append(Kind::statistics, read_statistics(*task, root, input), input.statistics));
  }

  const Elements outputs = members(root, "Outputs");
  names_of(outputs);
  for (const Element* output : outputs) {
    const std::string path = "/Outputs/" + get<std::string>(*output, "name");
    Target target{output->tag == "Restart" ? Kind::restart : Kind::nothing};
    if (output->tag == "TimeHistory") {
      // Each record goes to its file at once, so this output's own events have nothing left to do.
      read_history(*output, targeted.count(path) > 0, targets, input);
    } else if (output->tag == "VTK" || output->tag == "Silo") {
      target = append(Kind::plot, read_plot(*output, input), input.plots);
    }
    add(*output, path, target);
  }
  return targets;
}

}  // namespace flow3d::deck
