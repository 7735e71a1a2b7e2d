// <Events>

#include <fmt/format.h>

#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

constexpr double max_cycles = 1e9;

struct Context {
  const Element& root;
  const Definitions& defined;
  const Catalogue<Target>& targets;
  Case& input;
};

Target read_target(const Element& element, const Context& context) {
  std::string path;
  read(element, "target", path);
  if (path.empty()) return {};
  const Attribute& attribute = require(element, "target");
  for (const std::string& solver : names_of(members(context.root, "Solvers"))) {
    if (path == "/Solvers/" + solver && !contains(context.targets.names, path)) {
      throw unsupported(attribute, "running one part of a <SinglePhaseReservoir> on its own");
    }
  }
  return context.targets.at(attribute, path, "target");
}

std::optional<Gate> read_gate(const Element& element, const Context& context) {
  Gate gate;
  Specification& cells = gate.cells;
  cells.where = element.where;
  cells.name = get<std::string>(element, "name");
  cells.scale = 1;
  cells.function = read_function(element, "function", context.defined.functions);
  cells.blocks = read_blocks_under(element, "object", context.input);
  std::string set = "all";
  read(element, "set", set);
  const bool whole = set.empty() || set == "all";
  cells.sets = {
      {set, whole ? Everywhere{} : context.defined.sets.at(require(element, "set"), set, "set")}};
  read(element, "threshold", gate.threshold);
  read_choice(element, "stat", "0 1 2", gate.statistic);
  if (cells.function) return gate;

  if (find(element, "object") || !whole || gate.threshold != 0) {
    add_warning(context.input, element.where,
                "object, set and threshold have no effect without a function");
  }
  return std::nullopt;
}

void read_periodic(const Element& element, const Context& context, Event& event) {
  read(element, "timeFrequency", event.period);
  read(element, "cycleFrequency", event.cycle_period, positive);
  event.gate = read_gate(element, context);
  if (event.target.kind == Target::Kind::solver && (event.period > 0 || event.cycle_period != 1)) {
    throw bad_value(require(element, event.period > 0 ? "timeFrequency" : "cycleFrequency"),
                    "a solver must run in every cycle; set its step with forceDt or maxEventDt");
  }
}

Event read_event(const Element& element, const Context& context) {
  Event event;
  event.where = element.where;
  event.name = get<std::string>(element, "name");
  event.target = read_target(element, context);
  read(element, "beginTime", event.begin);
  read(element, "endTime", event.end);
  read(element, "forceDt", event.forced_dt);
  read(element, "maxEventDt", event.max_dt);
  read(element, "finalDtStretch", event.final_stretch, non_negative);
  read(element, "targetExactStartStop", event.lands_on_ends);
  if (element.tag == "HaltEvent") {
    event.kind = Event::Kind::halt;
    event.max_runtime = get<double>(element, "maxRuntime", non_negative);
    return event;
  }

  read(element, "targetExactTimestep", event.lands_on_time);
  if (element.tag == "PeriodicEvent") {
    read_periodic(element, context, event);
    return event;
  }
  event.kind = Event::Kind::solo;
  read(element, "targetTime", event.moment);
  read(element, "targetCycle", event.cycle);
  if (event.moment >= 0 && event.cycle >= 0) {
    add_warning(context.input, element.where, "targetCycle has no effect beside targetTime");
  }
  return event;
}

/// Appends the events depth first, so that each is followed by its descendants.
void add_events(const Elements& siblings, const std::string& parent, const Context& context,
                std::vector<Event>& events) {
  names_of(siblings);
  for (const Element* element : siblings) {
    const std::size_t place = events.size();
    events.push_back(read_event(*element, context));
    const std::string path = events[place].path = parent + "/" + events[place].name;
    events[place].number = static_cast<int>(place);
    Elements nested;
    for (const Element& child : element->children) nested.push_back(&child);
    add_events(nested, path, context, events);
    events[place].descendants = static_cast<int>(events.size() - place) - 1;
  }
}

/// The longest step that the event allows while it is active.
double longest_step(const Event& event, const StepParameters& steps) {
  if (event.forced_dt > 0) return event.forced_dt;
  double dt = event.max_dt > 0 ? event.max_dt : HUGE_VAL;
  if (event.lands_on_time && event.period > 0) dt = std::min(dt, event.period);
  const bool never_grows = event.target.kind == Target::Kind::solver && steps.increase_factor <= 1;
  return never_grows ? std::min(dt, steps.initial_dt.value_or(dt)) : dt;
}

/// A step that is too short by powers of ten would look like a run that hangs.
void check_pace(const Schedule& schedule, const StepParameters& steps, bool may_halt) {
  if (schedule.max_cycles <= max_cycles) return;
  for (const Event& event : schedule.events) {
    const double end = std::min(event.end, schedule.end);
    const double dt = longest_step(event, steps);
    const double cycles = (end - std::max(event.begin, schedule.start)) / dt;
    if (cycles <= max_cycles || event.kind == Event::Kind::solo || (may_halt && end == Event().end))
      continue;
    throw bad_input(
        event.where,
        fmt::format(
            "'{}' allows steps of only {:g} s, and so needs {:.2g} cycles to "
            "reach {:g} s; the limit is {:g}. Lengthen them, or give maxCycle or a lower maxTime",
            event.name, dt, cycles, end, max_cycles));
  }
}

/// Sets newer GEOS's default maxTime of 10,000 years. Older GEOS would run for ever.
void take_default_end(const Element& root, Case& input) {
  Schedule& schedule = input.schedule;
  schedule.end = 3.1557e11;
  const Elements blocks = children(root, "Events");
  const bool was_reset = std::any_of(blocks.begin(), blocks.end(), [](const Element* block) {
    return find(*block, "maxTime") || find(*block, "maxCycle");
  });
  if (was_reset || schedule.start >= schedule.end) {
    throw bad_input(schedule.where,
                    "the run would never end; give maxTime or maxCycle in this, the "
                    "deck's last <Events> block");
  }
  add_warning(input, schedule.where,
              "there is no maxTime or maxCycle, so as in newer GEOS the run lasts 10,000 years");
}

void check_solver_events(const Schedule& schedule, Case& input) {
  std::vector<const Event*> solving;
  for (const Event& event : schedule.events) {
    if (event.target.kind == Target::Kind::solver) {
      const auto overlaps = [&](auto* other) {
        return other->kind == Event::Kind::periodic && other->begin < event.end &&
               event.begin < other->end;
      };
      if (std::any_of(solving.begin(), solving.end(), overlaps)) {
        add_warning(input, event.where,
                    fmt::format("'{}' overlaps another event on the solver; flow3d takes each step "
                                "once, where GEOS would take it twice",
                                event.name));
      }
      solving.push_back(&event);
    }
  }
  if (solving.empty())
    add_warning(input, schedule.where, "no event targets the solver, so nothing flows");
}

/// A plot that is due at some time is to show the state at that time. So wherever the deck lists
/// it, it runs before the solver, unless it is nested in another event or holds one.
void put_plots_first(std::vector<Event>& events) {
  const auto solves = [](const Event& event) { return event.target.kind == Target::Kind::solver; };
  auto place = events.begin();
  while (place != events.end() && std::none_of(place, place + 1 + place->descendants, solves))
    place += 1 + place->descendants;
  std::stable_partition(place, events.end(), [](const Event& event) {
    return event.target.kind == Target::Kind::plot && event.descendants == 0 &&
           event.path == "/" + event.name;
  });
}

Timeline timeline_of(const Case& input) {
  Timeline all;
  std::map<const Function*, Timeline> of_functions;
  const auto add = [&](const Specification& entry) {
    const auto [known, is_new] = of_functions.try_emplace(entry.function.get());
    Timeline& own = known->second;
    if (is_new && entry.function)
      own.add(*entry.function, {input.schedule.start, input.schedule.end});
    all.add({entry.begin, entry.end}, own);
  };
  for (const auto* entries : {&input.dirichlet, &input.sources, &input.face_pressures,
                              &input.cell_temperatures, &input.face_temperatures})
    std::for_each(entries->begin(), entries->end(), add);
  for (const Aquifer& aquifer : input.aquifers) add(aquifer.faces);
  for (const Well& well : input.wells) {
    for (const Table* table : {&well.controls.bhp, &well.controls.rate, &well.controls.status})
      all.add(*table);
  }
  all.sort();
  return all;
}

bool stores_fluid(const Case& input) {
  const auto is_compressible = [](const Region& region) {
    const Material& material = region.material;
    return region.simulated && material.fluid.compressibility + material.pores.compressibility > 0;
  };
  return !input.aquifers.empty() ||
         std::any_of(input.regions.begin(), input.regions.end(), is_compressible);
}

}  // namespace

void read_events(const Element& root, const Definitions& defined, const Catalogue<Target>& targets,
                 Case& input) {
  Schedule& schedule = input.schedule;
  add_events(members(root, "Events"), "", {root, defined, targets, input}, schedule.events);
  if (schedule.events.empty()) {
    throw bad_input(root.where, fmt::format("the deck has no events; add an <Events> block with a "
                                            "<PeriodicEvent> whose target is {}",
                                            targets.names.back()));
  }

  const Element& block = last_block(root, "Events", input);
  schedule.where = block.where;
  read(block, "minTime", schedule.start);
  read(block, "maxTime", schedule.end);
  read(block, "maxCycle", schedule.max_cycles, non_negative);
  const auto halts = [](const Event& event) { return event.kind == Event::Kind::halt; };
  const bool may_halt = std::any_of(schedule.events.begin(), schedule.events.end(), halts);
  const bool has_no_end = !find(block, "maxTime") && !find(block, "maxCycle") && !may_halt;
  if (has_no_end) take_default_end(root, input);
  if (schedule.end < schedule.start) {
    throw bad_value(require(block, "maxTime"),
                    fmt::format("it is before minTime, {}", schedule.start));
  }
  check_pace(schedule, input.steps, may_halt);
  check_solver_events(schedule, input);
  put_plots_first(schedule.events);

  schedule.timeline = timeline_of(input);
  schedule.transient = stores_fluid(input) || input.heat;
  const auto lacks_step = [](const Event& event) {
    return event.target.kind == Target::Kind::solver && event.forced_dt <= 0 && event.max_dt <= 0;
  };
  schedule.adaptive = schedule.transient && !input.steps.initial_dt &&
                      (find(block, "maxTime") || has_no_end) &&
                      std::any_of(schedule.events.begin(), schedule.events.end(), lacks_step);
}

}  // namespace flow3d::deck
