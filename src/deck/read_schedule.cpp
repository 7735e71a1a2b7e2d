// <Events> and <Outputs>

#include <fmt/core.h>

#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

/// What an event's `target` may name.
struct Targets {
  std::vector<std::string> paths;
  std::vector<std::pair<Target, int>> meanings;

  void add(const std::string& path, Target target, std::size_t plot = 0) {
    paths.push_back(path);
    meanings.emplace_back(target, static_cast<int>(plot));
  }
};

std::vector<std::string> read_plot_fields(const Element& element, const Case& input) {
  std::vector<std::string> usual{"elementCenter", "elementVolume", "ghostRank",  "pressure",
                                 "deltaPressure", "mass",          "temperature"};
  std::vector<std::string> valid;
  for (const Region& region : input.regions) {
    usual.insert(usual.end(), {region.fluid_name + "_density", region.porosity_name + "_porosity",
                               region.porosity_name + "_referencePorosity",
                               region.permeability_name + "_permeability"});
    valid.push_back(region.fluid_name + "_viscosity");
  }
  valid.insert(valid.end(), usual.begin(), usual.end());
  valid.emplace_back("localToGlobalMap");

  int level = 1;
  bool only_named = false;
  read(element, "plotLevel", level, non_negative);
  read(element, "onlyPlotSpecifiedFieldNames", only_named);
  std::vector<std::string> fields = level > 1 ? valid : usual;
  if (only_named) fields.clear();
  if (const Attribute* list = find(element, "fieldNames")) {
    for (const std::string& name : value_of<std::vector<std::string>>(*list)) {
      fields.push_back(valid[look_up(*list, name, "field", valid)]);
    }
  }
  return fields;
}

PlotOutput read_plot(const Element& element, Case& input) {
  const bool silo = element.tag == "Silo";
  PlotOutput plot{silo ? "plot" : get<std::string>(element, "name"),
                  choice(element, "format", "binary ascii") == 1, read_plot_fields(element, input)};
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
  support_only(element, "writeGhostCells", false, "writing ghost cells");
  if (choice(element, "outputRegionType", "all cell well surface particle") > 1) {
    throw unsupported(require(element, "outputRegionType"), "regions other than cells");
  }
  if (silo) {
    add_warning(
        input, element.where,
        fmt::format("flow3d writes no Silo; this output becomes VTK, in {}.pvd", plot.root));
  }
  return plot;
}

Targets read_targets(const Element& root, Case& input) {
  Targets targets;
  targets.add("/Solvers/" + names_of(members(root, "Solvers")).front(), Target::solver);
  const Elements outputs = members(root, "Outputs");
  const std::vector<std::string> names = names_of(outputs);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i]->tag == "Restart") {
      add_warning(input, outputs[i]->where,
                  "flow3d writes no restart files; their events still shape the time steps");
      targets.add("/Outputs/" + names[i], Target::nothing);
    } else {
      targets.add("/Outputs/" + names[i], Target::plot, input.plots.size());
      input.plots.push_back(read_plot(*outputs[i], input));
    }
  }
  return targets;
}

PeriodicEvent read_event(const Element& element, const Targets& targets) {
  if (!element.children.empty()) {
    throw bad_input(element.children.front().where,
                    "this is valid GEOS, but flow3d does not support events inside events");
  }
  PeriodicEvent event;
  event.where = element.where;
  event.name = get<std::string>(element, "name");
  if (const Attribute* target = find(element, "target"); target && !target->value.empty()) {
    std::tie(event.target, event.plot) =
        targets.meanings[look_up(*target, value_of<std::string>(*target), "target", targets.paths)];
  }
  read(element, "beginTime", event.begin);
  read(element, "endTime", event.end);
  read(element, "forceDt", event.forced_dt);
  read(element, "maxEventDt", event.max_dt);
  read(element, "timeFrequency", event.period);
  read(element, "cycleFrequency", event.cycle_period, positive);
  read(element, "finalDtStretch", event.final_stretch, non_negative);
  read(element, "targetExactTimestep", event.lands_on_period);
  read(element, "targetExactStartStop", event.lands_on_ends);

  if (event.target == Target::solver && (event.period > 0 || event.cycle_period != 1)) {
    throw bad_value(require(element, event.period > 0 ? "timeFrequency" : "cycleFrequency"),
                    "a solver must run in every cycle; set its step with forceDt or maxEventDt");
  }
  return event;
}

/// Warns of an order of events that surprises people.
void check_order(const Schedule& schedule, Case& input) {
  std::vector<const PeriodicEvent*> solving;
  for (const PeriodicEvent& event : schedule.events) {
    if (event.target == Target::solver) {
      const auto overlaps = [&](auto* other) {
        return other->begin < event.end && event.begin < other->end;
      };
      if (std::any_of(solving.begin(), solving.end(), overlaps)) {
        add_warning(input, event.where,
                    fmt::format("'{}' overlaps another event on the solver; flow3d takes each step "
                                "once, where GEOS would take it twice",
                                event.name));
      }
      solving.push_back(&event);
    }
    if (!solving.empty() && event.target == Target::plot) {
      add_warning(input, event.where,
                  fmt::format("'{}' follows the solver's event, so as in GEOS its output stamped t "
                              "holds the state at t + dt; list it first to avoid that",
                              event.name));
    }
  }
  if (solving.empty())
    add_warning(input, schedule.where, "no event targets the solver, so nothing flows");
}

}  // namespace

void read_schedule(const Element& root, Case& input) {
  const Targets targets = read_targets(root, input);
  const Elements events = members(root, "Events");
  if (names_of(events).empty()) {
    throw bad_input(root.where, fmt::format("the deck has no events; add an <Events> block with a "
                                            "<PeriodicEvent> whose target is {}",
                                            targets.paths.front()));
  }

  Schedule& schedule = input.schedule;
  const Element& block = last_block(root, "Events", input);
  schedule.where = block.where;
  read(block, "minTime", schedule.start);
  read(block, "maxTime", schedule.end);
  read(block, "maxCycle", schedule.max_cycles, non_negative);
  if (!find(block, "maxTime") && !find(block, "maxCycle")) {
    throw bad_input(block.where,
                    "the run would never end; give maxTime or maxCycle in this, the "
                    "deck's last <Events> block");
  }
  if (schedule.end < schedule.start) {
    throw bad_value(require(block, "maxTime"),
                    fmt::format("it is before minTime, {}", schedule.start));
  }
  for (const Element* event : events) schedule.events.push_back(read_event(*event, targets));
  check_order(schedule, input);
}

}  // namespace flow3d::deck
