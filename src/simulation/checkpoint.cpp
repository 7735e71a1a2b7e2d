#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "core/log.hpp"
#include "core/text.hpp"
#include "simulation/restart.hpp"

namespace flow3d {

/// The names of the items in a checkpoint's lists, by which a restart matches them to the deck.
struct Names {
  std::vector<std::string> events, wells, sources, aquifers;
};

// These members' names are part of the format.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Names, events, wells, sources, aquifers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LastRun, time, cycle)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClockState, time, cycle, last_runs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepControlState, proposal, cycles_since_cut, ramp)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ErrorHistory, steps, last_dt, proposal, least_dt, range)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepperState, habit, errors, steps, cuts, unconverged)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Balance, initial, present, inflow, outflow)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SolverEffort, newton_iterations, linear_iterations, setups,
                                   missed_linear_tolerances)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WellState, p, q, control, shut)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReservoirState, time, balance, effort, wells, drained,
                                   source_rates, withdrawn)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Checkpoint, clock, stepper, reservoir, bookmarks)

namespace {

using Json = nlohmann::json;

Names names_of(const Case& input) {
  Names names;
  for (const Event& event : input.schedule.events) names.events.push_back(event.path);
  for (const Well& well : input.wells) names.wells.push_back(well.name);
  for (const Specification& source : input.sources) names.sources.push_back(source.name);
  for (const Aquifer& aquifer : input.aquifers) names.aquifers.push_back(aquifer.faces.name);
  return names;
}

/// Lists the deck's blocks that differ, as in "<Mesh>, <Solvers>". Ignores Events, Outputs and
/// Tasks.
std::string differing_blocks(const Fingerprint& saved, const Fingerprint& present) {
  std::vector<std::pair<std::string, std::uint64_t>> differences;
  std::set_symmetric_difference(saved.begin(), saved.end(), present.begin(), present.end(),
                                std::back_inserter(differences));
  std::set<std::string> blocks;
  for (const auto& [block, sum] : differences) {
    if (!contains(split("Events Outputs Tasks"), block)) blocks.insert("<" + excerpt(block) + ">");
  }
  return fmt::to_string(fmt::join(blocks, ", "));
}

void check_same(const Fingerprint& saved, const Fingerprint& present, const char* rule) {
  const std::string blocks = differing_blocks(saved, present);
  if (!blocks.empty())
    throw bad_input(
        fmt::format("it comes from another deck, which differs in {}. {}", blocks, rule));
}

/// Format 1 has no names. Its events are in the deck's order, and count as new if their number has
/// changed.
void migrate_format1(Json& json, const Case& input) {
  check_same(json.at("deck"), input.block_checksums,
             "A restart of format 1 lets only events, outputs and the solvers' parameters change; "
             "to change more, first resume it and write a new one");
  json["deck"] = input.fingerprint;
  json["blocks"] = input.block_checksums;

  Names names = names_of(input);
  for (const Event& event : input.schedule.events) names.events[event.number] = event.path;
  Json& clock = json.at("clock");
  if (clock.at("last_runs").size() != names.events.size())
    names.events.assign(clock.at("last_runs").size(), "");
  json["names"] = names;
  clock["end"] = json.at("reservoir").at("time");
  json.at("stepper")["errors"] = ErrorHistory();
  json.at("stepper").at("habit")["ramp"] = 0.0;
}

/// What format 3 adds.
Json heat_of(const Checkpoint& checkpoint) {
  std::vector<double> wells;
  for (const WellState& well : checkpoint.reservoir.wells)
    wells.push_back(well.temperature.value());
  return {{"energy", checkpoint.reservoir.energy.value()},
          {"wells", wells},
          {"range", checkpoint.stepper.errors.temperature_range}};
}

void take_heat(const Json& heat, Checkpoint& checkpoint) {
  checkpoint.reservoir.energy = heat.at("energy").get<Balance>();
  checkpoint.stepper.errors.temperature_range = heat.at("range");
  for (std::size_t w = 0; w < checkpoint.reservoir.wells.size(); ++w)
    checkpoint.reservoir.wells[w].temperature = heat.at("wells").at(w).get<double>();
}

/// Whether `saved` has the array lengths of `model`, and integers wherever `model` has them, since
/// the JSON library would silently truncate a real. An empty array in `model` matches any array.
bool is_like(const Json& saved, const Json& model) {
  if (model.is_primitive()) return saved.is_number_integer() || !model.is_number_integer();
  if (model.is_array()) {
    return model.empty() ||
           std::equal(saved.begin(), saved.end(), model.begin(), model.end(), is_like);
  }
  const auto members = model.items();
  return std::all_of(members.begin(), members.end(), [&](const auto& member) {
    return is_like(saved.at(member.key()), member.value());
  });
}

Checkpoint blank_checkpoint(const Names& names) {
  Checkpoint blank;
  blank.clock.last_runs.resize(names.events.size());
  blank.reservoir.wells.resize(names.wells.size());
  blank.reservoir.drained.resize(names.aquifers.size());
  blank.reservoir.withdrawn.resize(names.sources.size());
  blank.reservoir.source_rates.resize(names.sources.size());
  return blank;
}

/// Whether a run could have come to these counts and controls.
bool is_possible(const Checkpoint& checkpoint) {
  const ClockState& clock = checkpoint.clock;
  for (const LastRun& last : clock.last_runs) {
    if (last.cycle < -1 || last.cycle > clock.cycle) return false;
  }
  for (const WellState& well : checkpoint.reservoir.wells) {
    if (well.control < Control::bhp || well.control > Control::stopped) return false;
    if (well.p.size() != well.q.size()) return false;
  }
  return clock.cycle >= 0 && clock.cycle < std::numeric_limits<int>::max();
}

template <class T>
void rearrange(std::vector<T>& items, const std::vector<std::string>& saved,
               const std::vector<std::string>& wanted) {
  std::map<std::string, T> by_name;
  for (std::size_t k = 0; k < saved.size(); ++k) by_name[saved[k]] = items[k];
  items.clear();
  for (const std::string& name : wanted) items.push_back(by_name[name]);
}

void fit_to_case(Checkpoint& checkpoint, const Names& saved, const Case& input) {
  const Names wanted = names_of(input);
  ReservoirState& reservoir = checkpoint.reservoir;
  rearrange(checkpoint.clock.last_runs, saved.events, wanted.events);
  rearrange(reservoir.wells, saved.wells, wanted.wells);
  rearrange(reservoir.drained, saved.aquifers, wanted.aquifers);
  rearrange(reservoir.withdrawn, saved.sources, wanted.sources);
  rearrange(reservoir.source_rates, saved.sources, wanted.sources);
  for (std::size_t w = 0; w < input.wells.size(); ++w) {
    if (static_cast<int>(reservoir.wells[w].p.size()) != input.wells[w].elements())
      reservoir.wells[w] = {};
  }
}

}  // namespace

std::string to_json_text(const Checkpoint& checkpoint, const Case& input) {
  Json json = checkpoint;
  json["clock"]["end"] = checkpoint.clock.end.value_or(checkpoint.clock.time);
  json["names"] = names_of(input);
  if (input.heat) json["heat"] = heat_of(checkpoint);
  json["deck"] = input.fingerprint;
  json["blocks"] = input.block_checksums;
  return json.dump();
}

std::optional<Checkpoint> from_json_text(const std::vector<char>& text, int format,
                                         const Case& input) {
  try {
    Json json = Json::parse(text);
    for (const char* key : {"deck", format == 1 ? "deck" : "blocks"}) {
      const Json& sums = json.at(key);
      if (!std::all_of(sums.begin(), sums.end(), std::mem_fn(&Json::is_number_unsigned)))
        return std::nullopt;
    }
    if (format == 1) migrate_format1(json, input);
    check_same(json.at("deck"), input.fingerprint,
               "The mesh, the regions, the rock, the fluid, gravity and the initial values must "
               "stay as they were");
    const Names names = json.at("names");
    if (!is_like(json, blank_checkpoint(names))) return std::nullopt;
    Checkpoint checkpoint = json;
    checkpoint.clock.end = json.at("clock").at("end").get<double>();
    if (input.heat) take_heat(json.at("heat"), checkpoint);
    if (!is_possible(checkpoint)) return std::nullopt;
    fit_to_case(checkpoint, names, input);
    if (const std::string blocks = differing_blocks(json.at("blocks"), input.block_checksums);
        !blocks.empty()) {
      warn("the deck has changed in {} since the restart, and that acts only from {:g} s on",
           blocks, checkpoint.reservoir.time);
    }
    return checkpoint;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace flow3d
