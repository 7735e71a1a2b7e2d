#include "simulation/restart.hpp"

#include <fmt/format.h>

#include <cstring>
#include <regex>

#include "core/checksum.hpp"
#include "core/text.hpp"
#include "output/by_id.hpp"

namespace flow3d {
namespace {

namespace fs = std::filesystem;
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

constexpr int newest_format = 3;
constexpr std::uint64_t max_block_bytes = 1 << 28;

/// Only heat needs the newest, and older releases can still read the other.
int format_for(const Case& input) { return input.heat ? 3 : 2; }

/// What a cell that is not simulated holds in each field.
std::vector<double> idle_values(const Case& input) {
  if (input.heat) return {idle_pressure(input), input.temperature};
  return {idle_pressure(input)};
}

/// Only an estimate of the error needs the earlier fields.
bool has_earlier(const Checkpoint& checkpoint) { return checkpoint.stepper.errors.steps > 0; }

/// A row in the file is the first so many bytes of a RestartFile::Row.
std::size_t row_bytes(const Checkpoint& checkpoint, const Case& input) {
  return sizeof(GlobalIndex) +
         sizeof(double) * idle_values(input).size() * (has_earlier(checkpoint) ? 2 : 1);
}

class Reader {
 public:
  explicit Reader(fs::path path) : path_(std::move(path)), file_(path_, std::ios::binary) {
    if (!file_) throw cannot_read(path_, std::strerror(errno));
    std::array<char, 32> start{};
    file_.getline(start.data(), start.size());
    const std::string line = start.data();
    if (!starts_with(line, restart_signature))
      throw refusal("it is no restart file of flow3d, which cannot read GEOS's own");
    const std::string number = line.substr(std::strlen(restart_signature));
    while (format_ <= newest_format && number != std::to_string(format_)) ++format_;
    if (format_ > newest_format) {
      throw refusal(
          fmt::format("it has format {}, and this flow3d reads up to {}; use a newer flow3d",
                      excerpt(number), newest_format));
    }
  }

  int format() const { return format_; }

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
  int format_ = 1;
  std::uint64_t sum_ = 0;
};

Checkpoint read_checkpoint(Reader& reader, const Case& input) {
  const std::vector<char> text = reader.block<char>();
  std::optional<Checkpoint> checkpoint;
  try {
    checkpoint = from_json_text(text, reader.format(), input);
  } catch (const Error& error) {
    throw reader.refusal(error.what());
  }
  // Format 1 stands where format 2 does now.
  if (!checkpoint || std::max(reader.format(), 2) != format_for(input)) throw reader.damaged();
  return *checkpoint;
}

void check_not_past_end(const fs::path& path, const Checkpoint& checkpoint,
                        const Schedule& schedule) {
  const ClockState& clock = checkpoint.clock;
  const double time = std::max(clock.time, checkpoint.reservoir.time);
  const bool late = time - schedule.end > 1e-12 * std::abs(time);
  if (late || clock.cycle + (time > clock.time ? 1 : 0) > schedule.max_cycles) {
    throw bad_input(schedule.where,
                    fmt::format("{} is of {:g} s, in cycle {}, which is past the end of this "
                                "run; raise {}, or resume from an earlier restart",
                                path.string(), time, clock.cycle, late ? "maxTime" : "maxCycle"));
  }
}

std::vector<RestartFile::Row> read_rows(Reader& reader, std::size_t width) {
  const std::vector<char> bytes = reader.block<char>();
  if (bytes.size() % width != 0) throw reader.damaged();
  std::vector<RestartFile::Row> rows(bytes.size() / width);
  for (std::size_t k = 0; k < rows.size(); ++k) std::memcpy(&rows[k], &bytes[k * width], width);
  return rows;
}

CellStates read_cells(Reader& reader, const Checkpoint& checkpoint, const Mesh& mesh,
                      const Case& input) {
  CellStates states;
  for (const double idle : idle_values(input)) states.fields.emplace_back(mesh.owned(), idle);
  if (has_earlier(checkpoint)) states.earlier = states.fields;
  const std::size_t width = row_bytes(checkpoint, input);
  const std::vector<int> cells = cells_by_id(mesh, input);
  std::vector<bool> missing(cells.size(), true);
  const auto is_before = [&](int i, GlobalIndex id) { return mesh.id[i] < id; };
  for (auto rows = read_rows(reader, width); !rows.empty(); rows = read_rows(reader, width)) {
    auto next = cells.begin();
    for (const RestartFile::Row& row : rows) {
      if (next != cells.end() && is_before(*next, row.id))
        next = std::lower_bound(next, cells.end(), row.id, is_before);
      if (next == cells.end() || mesh.id[*next] != row.id) continue;
      std::size_t k = 0;
      for (auto* fields : {&states.fields, &states.earlier}) {
        for (std::vector<double>& field : *fields) field[*next] = row.values.at(k++);
      }
      missing[next++ - cells.begin()] = false;
    }
  }
  if (contains(missing, true)) throw reader.damaged();
  return states;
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

RestartFile::Row RestartFile::row_of(const Mesh& mesh, const CellStates& cells, int i) {
  Row row{mesh.id[i], {}};
  std::size_t k = 0;
  for (const auto* fields : {&cells.fields, &cells.earlier}) {
    for (const std::vector<double>& field : *fields) row.values.at(k++) = field[i];
  }
  return row;
}

RestartFile::RestartFile(Folder& folder, const std::string& run, const Case& input,
                         const Checkpoint& checkpoint)
    : folder_(folder),
      name_(restart_name(run, checkpoint.clock.cycle)),
      file_(folder.path / name_),
      row_bytes_(row_bytes(checkpoint, input)) {
  file_.stream() << restart_signature << format_for(input) << '\n';
  write_block(to_json_text(checkpoint, input));
}

/// Writes a block's length, its bytes, and the checksum so far. An empty block ends the file.
void RestartFile::write_block(std::string_view bytes) {
  sum_ = checksum(bytes, sum_);
  file_.stream() << bytes_of(std::vector<std::uint64_t>{bytes.size()}) << bytes
                 << bytes_of(std::vector{sum_});
}

void RestartFile::add(const std::vector<Row>& rows) {
  std::string bytes(rows.size() * row_bytes_, '\0');
  for (std::size_t k = 0; k < rows.size(); ++k)
    std::memcpy(&bytes[k * row_bytes_], &rows[k], row_bytes_);
  write_block(bytes);
}

void RestartFile::finish() {
  write_block("");
  claim(folder_, name_);
  folder_.manifest.value().sync_histories();
  file_.finish(WholeFile::Sync::to_disk);
}

void write_restart(Folder& folder, const std::string& run, const Mesh& mesh, const Case& input,
                   const Checkpoint& checkpoint, const CellStates& cells) {
  std::optional<RestartFile> file;
  on_first_rank(mesh.comm(), [&] { file.emplace(folder, run, input, checkpoint); });
  gather_by_id(
      mesh, cells_by_id(mesh, input), [&](int i) { return RestartFile::row_of(mesh, cells, i); },
      [&](const std::vector<RestartFile::Row>& rows) { file->add(rows); }, RestartFile::most_rows);
  on_first_rank(mesh.comm(), [&] { file->finish(); });
  folder.sync = WholeFile::Sync::to_disk;
}

Restart read_restart(const fs::path& path, const Mesh& mesh, const Case& input) {
  Restart restart{path, {}, {}};
  collectively(mesh.comm(), [&] {
    Reader reader(path);
    restart.checkpoint = read_checkpoint(reader, input);
    check_not_past_end(path, restart.checkpoint, input.schedule);
    restart.cells = read_cells(reader, restart.checkpoint, mesh, input);
  });
  return restart;
}

}  // namespace flow3d
