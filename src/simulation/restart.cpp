#include "simulation/restart.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <regex>

#include "core/checksum.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "output/by_id.hpp"

namespace flow3d {

// These members' names are part of the format.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LastRun, time, cycle)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ClockState, time, cycle, last_runs, dt, next, solved)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepHabit, proposal, cycles_since_cut)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StepperState, habit, steps, cuts, unconverged)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MassBalance, initial, present, inflow, outflow)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SolverEffort, newton_iterations, linear_iterations, setups,
                                   missed_linear_tolerances)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WellState, p, q, control, shut)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ReservoirState, time, balance, effort, wells, drained,
                                   source_rates, withdrawn)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Checkpoint, clock, stepper, reservoir, bookmarks)

namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

const std::string signature = "flow3d restart, format ";
const std::string version = "1";
constexpr std::uint64_t max_block_bytes = 1 << 28;

struct CellRow {
  GlobalIndex id;
  double pressure;
};

/// Its length, its bytes, and the checksum of all blocks so far. An empty one ends the file.
void write_block(std::ostream& file, std::string_view bytes, std::uint64_t& sum) {
  sum = checksum(bytes, sum);
  file << bytes_of(std::vector<std::uint64_t>{bytes.size()}) << bytes << bytes_of(std::vector{sum});
}

class Reader {
 public:
  explicit Reader(fs::path path) : path_(std::move(path)), file_(path_, std::ios::binary) {
    if (!file_) throw cannot_read(path_, std::strerror(errno));
    std::array<char, 32> start{};
    file_.getline(start.data(), start.size());
    const std::string line = start.data();
    if (!starts_with(line, signature))
      throw refusal("it is no restart file of flow3d, which cannot read GEOS's own");
    if (line != signature + version) {
      throw refusal(
          fmt::format("it has format {}, and this flow3d reads format {}; use a newer flow3d",
                      excerpt(line.substr(signature.size())), version));
    }
  }

  Error refusal(const std::string& reason) const {
    return bad_input(fmt::format("cannot resume from {}: {}", path_.string(), reason));
  }
  Error damaged() const { return refusal("it is damaged or cut short; use an earlier restart"); }

  template <class T>
  std::vector<T> block() {
    const std::uint64_t length = items<std::uint64_t>(1)[0];
    if (length > std::min<std::uint64_t>(max_block_bytes, fs::file_size(path_)) ||
        length % sizeof(T) != 0)
      throw damaged();
    std::vector<T> content = items<T>(length / sizeof(T));
    sum_ = checksum(bytes_of(content), sum_);
    if (items<std::uint64_t>(1)[0] != sum_) throw damaged();
    return content;
  }

 private:
  template <class T>
  std::vector<T> items(std::size_t count) {
    std::vector<T> read(count);
    if (!file_.read(reinterpret_cast<char*>(read.data()),
                    static_cast<std::streamsize>(count * sizeof(T))))
      throw damaged();
    return read;
  }

  fs::path path_;
  std::ifstream file_;
  std::uint64_t sum_ = 0;
};

void check_deck(const Reader& reader, const std::map<std::string, std::uint64_t>& saved,
                const Case& input) {
  std::vector<std::pair<std::string, std::uint64_t>> differences;
  std::set_symmetric_difference(saved.begin(), saved.end(), input.fingerprint.begin(),
                                input.fingerprint.end(), std::back_inserter(differences));
  std::set<std::string> blocks;
  for (const auto& [block, sum] : differences) blocks.insert("<" + excerpt(block) + ">");
  if (blocks.empty()) return;
  throw reader.refusal(
      fmt::format("it comes from another deck, which differs in {}. Only maxTime, maxCycle, "
                  "maxRuntime and the linear and nonlinear solver parameters may change",
                  fmt::join(blocks, ", ")));
}

/// A checkpoint whose lists are as long as the case's.
Checkpoint blank_checkpoint(const Case& input) {
  Checkpoint blank;
  blank.clock.last_runs.resize(input.schedule.events.size());
  blank.reservoir.drained.resize(input.aquifers.size());
  blank.reservoir.withdrawn.resize(input.sources.size());
  blank.reservoir.source_rates.resize(input.sources.size());
  for (const Well& well : input.wells) {
    const std::vector<double> zeros(well.elements());
    blank.reservoir.wells.push_back({zeros, zeros});
  }
  return blank;
}

/// Whether it has the model's lengths, and whole numbers where the model has: the JSON library
/// would cast any real.
bool is_like(const Json& saved, const Json& model) {
  if (model.is_primitive()) return saved.is_number_integer() || !model.is_number_integer();
  if (model.is_array())
    return std::equal(saved.begin(), saved.end(), model.begin(), model.end(), is_like);
  const auto members = model.items();
  return std::all_of(members.begin(), members.end(), [&](const auto& member) {
    return is_like(saved.at(member.key()), member.value());
  });
}

Checkpoint read_state(Reader& reader, const Case& input) {
  try {
    const Json json = Json::parse(reader.block<char>());
    const Json& deck = json.at("deck");
    if (!std::all_of(deck.begin(), deck.end(), std::mem_fn(&Json::is_number_unsigned)))
      throw reader.damaged();
    check_deck(reader, deck.get<std::map<std::string, std::uint64_t>>(), input);
    if (!is_like(json, blank_checkpoint(input))) throw reader.damaged();
    return json.get<Checkpoint>();
  } catch (const Json::exception&) {
    throw reader.damaged();
  }
}

/// Whether a run could have come to these counts and controls.
bool is_possible(const Checkpoint& checkpoint) {
  const ClockState& clock = checkpoint.clock;
  for (const LastRun& last : clock.last_runs) {
    if (last.cycle < -1 || last.cycle > clock.cycle) return false;
  }
  for (const WellState& well : checkpoint.reservoir.wells) {
    if (well.control != Control::bhp && well.control != Control::rate) return false;
  }
  return clock.next >= 0 && clock.cycle >= 0 && clock.cycle < std::numeric_limits<int>::max();
}

/// A restart from within a cycle goes on to that cycle's end.
void check_not_past_end(const fs::path& path, const ClockState& clock, const Schedule& schedule) {
  const double time = clock.time + clock.dt;
  const bool late = time - schedule.end > 1e-12 * std::abs(time);
  if (late || (clock.dt > 0 && clock.cycle >= schedule.max_cycles)) {
    throw bad_input(schedule.where,
                    fmt::format("{} leads to {:g} s, in cycle {}, which is past the end of this "
                                "run; raise {}, or resume from an earlier restart",
                                path.string(), time, clock.cycle, late ? "maxTime" : "maxCycle"));
  }
}

std::vector<double> read_pressure(Reader& reader, const Mesh& mesh, const Case& input) {
  std::vector<double> pressure(mesh.owned(), idle_pressure(input));
  const std::vector<int> cells = cells_by_id(mesh, input);
  auto next = cells.begin();
  for (auto rows = reader.block<CellRow>(); !rows.empty(); rows = reader.block<CellRow>()) {
    for (const CellRow& row : rows) {
      if (next != cells.end() && mesh.id[*next] == row.id) pressure[*next++] = row.pressure;
    }
  }
  if (next != cells.end()) throw reader.damaged();
  return pressure;
}

}  // namespace

std::string restart_name(const std::string& run, int cycle) {
  return fmt::format("{}_restart_{:09}.root", run, cycle);
}

fs::path find_restart(const fs::path& wanted) {
  std::error_code ignored;
  for (fs::path exact : {wanted, fs::path(wanted.string() + ".root")}) {
    if (fs::is_regular_file(exact, ignored)) return exact;
  }
  std::regex pattern;
  try {
    pattern = "(" + wanted.filename().string() + R"()(\.root)?)";
  } catch (const std::regex_error&) {
    throw bad_input(fmt::format(
        "-r {}: there is no such file, and its name is no regular expression", wanted.string()));
  }
  fs::path last;
  for (const fs::path& path :
       fs::directory_iterator(fs::path(".") / wanted.parent_path(), ignored)) {
    if (path.extension() == ".root" && std::regex_match(path.filename().string(), pattern))
      last = std::max(last, path);
  }
  if (!last.empty()) return last.lexically_normal();
  throw bad_input(
      fmt::format("-r {}: no restart file has that name, or matches it as a regular expression. "
                  "A run's last is 'FOLDER/NAME_restart_.*'",
                  wanted.string()));
}

void write_restart(const fs::path& path, const Mesh& mesh, const Case& input,
                   const Checkpoint& checkpoint) {
  std::optional<WholeFile> file;
  std::uint64_t sum = 0;
  on_first_rank(mesh.comm(), [&] {
    Json json = checkpoint;
    json["deck"] = input.fingerprint;
    file.emplace(path).stream() << signature << version << '\n';
    write_block(file->stream(), json.dump(), sum);
  });
  gather_by_id(
      mesh, cells_by_id(mesh, input),
      [&](int i) {
        return CellRow{mesh.id[i], checkpoint.pressure[i]};
      },
      [&](const std::vector<CellRow>& rows) { write_block(file->stream(), bytes_of(rows), sum); });
  on_first_rank(mesh.comm(), [&] {
    write_block(file->stream(), "", sum);
    file->finish(WholeFile::Sync::to_disk);
  });
}

Checkpoint read_restart(const fs::path& path, const Mesh& mesh, const Case& input) {
  Checkpoint checkpoint;
  collectively(mesh.comm(), [&] {
    Reader reader(path);
    checkpoint = read_state(reader, input);
    if (!is_possible(checkpoint)) throw reader.damaged();
    check_not_past_end(path, checkpoint.clock, input.schedule);
    checkpoint.pressure = read_pressure(reader, mesh, input);
  });
  return checkpoint;
}

}  // namespace flow3d
