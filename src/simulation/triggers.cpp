#include <numeric>
#include <utility>

#include "core/stopwatch.hpp"
#include "flow/sampling.hpp"
#include "runtime/collective.hpp"
#include "simulation/events.hpp"

namespace flow3d {
namespace {

const Stopwatch since_launch;

}  // namespace

Triggers::Triggers(const Mesh& mesh, const InitialFields& fields, const Case& input,
                   EmptySets empty_sets)
    : mesh_(mesh), fields_(fields) {
  for (const Event& event : input.schedule.events) {
    if (!event.gate || !varies_in_space(*event.gate->cells.function)) continue;
    cells_[&event] = select_cells(mesh, where_simulated(input, event.gate->cells), empty_sets);
  }
}

double Triggers::statistic(const Event& event, double time,
                           const std::vector<double>& pressure) const {
  const Selection& selection = cells_.at(&event);
  const std::vector<int>& cells = selection.sets.front();
  const auto arguments = [&](std::size_t k) {
    Arguments at = arguments_of(mesh_, fields_, cells[k]);
    at[Variable::time] = time;
    at[Variable::pressure] = pressure[cells[k]];
    return at;
  };
  std::vector<double> values(cells.size());
  MPI_Comm comm = mesh_.comm();
  collectively(comm, [&] {
    sample(event.gate->cells, cells.size(), arguments,
           [&](std::size_t k, double value) { values[k] = value; });
  });

  const Extremes range = global_extremes(comm, values);
  switch (event.gate->statistic) {
    case Gate::Statistic::min: return range.min;
    case Gate::Statistic::max: return range.max;
    case Gate::Statistic::mean: break;
  }
  return global_sum(comm, std::accumulate(values.begin(), values.end(), 0.0)) /
         static_cast<double>(selection.total);
}

bool Triggers::test(const Event& event, double time, const ConstVector& pressure) {
  if (event.kind == Event::Kind::halt) {
    const double now = global_max(mesh_.comm(), since_launch.seconds());
    const double cycle = now - std::exchange(last_tests_.emplace(&event, now).first->second, now);
    return now + cycle >= event.max_runtime;
  }
  const Gate& gate = *event.gate;
  if (cells_.count(&event) == 0) return value_at(*gate.cells.function, time) > gate.threshold;
  return cells_.at(&event).total > 0 && statistic(event, time, to_host(pressure)) > gate.threshold;
}

}  // namespace flow3d
