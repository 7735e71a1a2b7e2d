#pragma once

#include "core/files.hpp"
#include "output/folder.hpp"
#include "simulation/stepper.hpp"

namespace flow3d {

// A run's state apart from its cells, and the JSON that a restart file holds it in.

/// Its lists follow the case's.
struct Checkpoint {
  ClockState clock;
  StepperState stepper;
  ReservoirState reservoir;
  Bookmarks bookmarks;
};

std::string to_json_text(const Checkpoint& checkpoint, const Case& input);

/// Fits a checkpoint of that format to the case. Events, wells, sources and aquifers find their
/// states by name, and new ones have none. Nothing, if no run could have written the text. Throws
/// the reason if it is of another reservoir.
std::optional<Checkpoint> from_json_text(const std::vector<char>& text, int format,
                                         const Case& input);

// Restart files. docs/outputs.md gives their format.

inline constexpr const char* restart_signature = "flow3d restart, format ";

/// Of the owned cells.
struct CellStates {
  std::vector<double> pressure;
  std::vector<double> earlier_pressure;  ///< A step before; empty unless steps follow the error.
};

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
    double pressure, earlier_pressure;
  };
  static constexpr std::size_t most_rows = 1 << 18;  ///< In a block.

  static Row row_of(const Mesh& mesh, const CellStates& cells, int i);

  RestartFile(Folder& folder, const std::string& run, const Case& input,
              const Checkpoint& checkpoint);

  /// Their ids ascend.
  void add(const std::vector<Row>& rows);

  /// The histories are on the disk, and then this file, whole, before it has its name.
  void finish();

 private:
  void write_block(std::string_view bytes);

  Folder& folder_;
  std::string name_;
  WholeFile file_;
  bool with_earlier_;
  std::uint64_t sum_ = 0;
};

/// Collective.
void write_restart(Folder& folder, const std::string& run, const Mesh& mesh, const Case& input,
                   const Checkpoint& checkpoint, const CellStates& cells);

/// A damaged file, or one of another reservoir or from past the end, is bad input. Collective.
Restart read_restart(const std::filesystem::path& path, const Mesh& mesh, const Case& input);

}  // namespace flow3d
