#pragma once

// Events, and the outputs and tasks that they run.

#include <limits>
#include <optional>

#include "case/specification.hpp"

namespace flow3d {

struct PlotOutput {
  std::string root;  ///< The stem of the files' names.
  bool ascii = false;
  bool with_cells = true;
  bool with_wells = true;
  std::vector<std::string> fields;
};

/// One field of some cells, faces or well elements, to be recorded through time.
struct Collection {
  enum class Objects { cells, faces, well };

  Specification selection;  ///< Without sets, it takes all.
  Objects objects = Objects::cells;
  int owner = 0;  ///< The region, or the well.
  std::string field;
  bool with_centres = true;
  std::vector<std::string> files;  ///< Without their suffix.
};

struct Statistics {
  std::string name;
  bool to_log = false;
  bool to_csv = true;
  std::optional<std::vector<int>> sources;  ///< The sources to report; if unset, the regions.
};

/// Lets an event run only while a function exceeds the threshold.
struct Gate {
  enum class Statistic { min, mean, max };

  Specification cells;  ///< With the function; one of time alone needs no cells.
  Statistic statistic = Statistic::min;
  double threshold = 0;
};

struct Target {
  enum class Kind { nothing, solver, plot, restart, collection, statistics };

  Kind kind = Kind::nothing;
  int index = 0;  ///< Among the case's plots, collections or statistics.
};

struct Event {
  enum class Kind { periodic, solo, halt };

  Location where;
  std::string name;
  std::string path;  ///< Its name, after those of the events that it is nested in.
  int number = 0;    ///< In the order of the deck.
  Kind kind = Kind::periodic;
  Target target;
  int descendants = 0;  ///< The number of nested events. They follow it, and run only when it does.

  double begin = 0;
  double end = 1e100;
  double forced_dt = -1;  ///< This and the next count only if positive.
  double max_dt = -1;
  double final_stretch = 1e-3;
  bool lands_on_ends = true;
  bool lands_on_time = true;  ///< Whether steps end exactly on its period or its moment.

  // For a periodic event. cycle_period applies only if period is negative.
  double period = -1;
  int cycle_period = 1;
  std::optional<Gate> gate;

  // For a solo event. cycle applies only if moment is negative.
  double moment = -1;
  int cycle = -1;

  double max_runtime = 0;  ///< For a halt event: the limit on wall-clock time, in s.
};

struct Schedule {
  Location where;
  double start = 0;
  double end = std::numeric_limits<double>::max();
  int max_cycles = std::numeric_limits<int>::max();
  std::vector<Event> events;  ///< In the order in which they run.
  Timeline timeline;          ///< Of all conditions and wells.
  bool transient = true;      ///< False if nothing stores fluid or heat.

  /// Whether an estimate of the error chooses the steps, wherever no event names one.
  bool adaptive = false;
};

}  // namespace flow3d
