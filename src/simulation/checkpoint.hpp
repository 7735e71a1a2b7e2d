#pragma once

// A run's state apart from its cells, and the JSON that a restart file holds it in.

#include "output/folder.hpp"
#include "simulation/stepper.hpp"

namespace flow3d {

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

}  // namespace flow3d
