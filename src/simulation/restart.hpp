#pragma once

// Restart files: a Checkpoint as JSON, and then the cells' fields. docs/outputs.md has the
// format.

#include "core/files.hpp"
#include "output/folder.hpp"
#include "simulation/stepper.hpp"

namespace flow3d {

/// A run's state apart from its cells. Its lists are in the same order as those of the Case.
struct Checkpoint {
  ClockState clock;
  StepperState stepper;
  ReservoirState reservoir;
  Bookmarks bookmarks;
};

std::string to_json_text(const Checkpoint& checkpoint, const Case& input);

/// Parses a checkpoint and fits it to the case. Events, wells, sources and aquifers are matched by
/// name, and new ones get a blank state. Returns nullopt if the text is damaged, and throws if it
/// belongs to another reservoir.
std::optional<Checkpoint> from_json_text(const std::vector<char>& text, int format,
                                         const Case& input);

// The restart file itself.

inline constexpr const char* restart_signature = "flow3d restart, format ";

/// Of the owned cells, as Reservoir::fields lists them.
struct CellStates {
  std::vector<std::vector<double>> fields;
  std::vector<std::vector<double>> earlier;  ///< A step before; none unless steps follow the error.
};

/// Copies the fields to the host, with `fetch(vector)`.
template <class Vectors, class Fetch>
std::vector<std::vector<double>> fetch_all(const Vectors& fields, const Fetch& fetch) {
  std::vector<std::vector<double>> all(fields.size());
  std::transform(fields.begin(), fields.end(), all.begin(), fetch);
  return all;
}

/// All that a run needs to go on, whatever its ranks and its back end.
struct Restart {
  std::filesystem::path path;
  Checkpoint checkpoint;
  CellStates cells;
};

/// The file's name, as GEOS would give it.
std::string restart_name(const std::string& run, int cycle);

/// The file that `-r` means. Its last part may leave out ".root", and may be a regular expression,
/// whose alphabetically last match is taken.
std::filesystem::path find_restart(const std::filesystem::path& wanted);

/// One rank writes this, a block of cells at a time.
class RestartFile {
 public:
  struct Row {
    GlobalIndex id;
    std::array<double, 4> values;  ///< The fields, and then the earlier ones.
  };
  static constexpr std::size_t most_rows = 1 << 18;  ///< The most rows in one block.

  static Row row_of(const Mesh& mesh, const CellStates& cells, int i);

  RestartFile(Folder& folder, const std::string& run, const Case& input,
              const Checkpoint& checkpoint);

  /// Writes a block of rows, whose ids must ascend.
  void add(const std::vector<Row>& rows);

  /// Syncs the histories and then this file to disk, and only then gives the file its final name.
  void finish();

 private:
  void write_block(std::string_view bytes);

  Folder& folder_;
  std::string name_;
  WholeFile file_;
  std::size_t row_bytes_;
  std::uint64_t sum_ = 0;
};

/// Collective.
void write_restart(Folder& folder, const std::string& run, const Mesh& mesh, const Case& input,
                   const Checkpoint& checkpoint, const CellStates& cells);

/// A damaged file, or one of another reservoir or from past the end, is bad input. Collective.
Restart read_restart(const std::filesystem::path& path, const Mesh& mesh, const Case& input);

}  // namespace flow3d
