#pragma once

// Restart files. docs/outputs.md gives their format.

#include "output/folder.hpp"
#include "simulation/events.hpp"
#include "simulation/stepper.hpp"

namespace flow3d {

/// All that a run needs to go on, whatever its ranks and its back end.
struct Checkpoint {
  ClockState clock;
  StepperState stepper;
  ReservoirState reservoir;
  Bookmarks bookmarks;
  std::vector<double> pressure;  ///< Of the owned cells.
};

/// The file's name, as GEOS would give it.
std::string restart_name(const std::string& run, int cycle);

/// The file that `-r` means. Its last part may leave out ".root", and may be a regular expression,
/// whose alphabetically last match is taken.
std::filesystem::path find_restart(const std::filesystem::path& wanted);

/// The file is on the disk, whole, before it has its name. Collective.
void write_restart(const std::filesystem::path& path, const Mesh& mesh, const Case& input,
                   const Checkpoint& checkpoint);

/// A damaged file, or one from another deck or past the end, is bad input. Collective.
Checkpoint read_restart(const std::filesystem::path& path, const Mesh& mesh, const Case& input);

}  // namespace flow3d
