#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/log.hpp"
#include "output/outputs.hpp"
#include "runtime/collective.hpp"

namespace flow3d {
namespace {

struct Tally {
  double min = HUGE_VAL;
  double max = -HUGE_VAL;
  double weighted = 0;

  void add(double value, double weight) {
    min = std::min(min, value);
    max = std::max(max, value);
    weighted += weight * value;
  }

  Tally over_ranks(MPI_Comm comm) const {
    return {global_min(comm, min), global_max(comm, max), global_sum(comm, weighted)};
  }
};

CsvSeries file_of(const Statistics& task, const Region& region) {
  return {task.name + "/" + region.name + ".csv",
          "time_s,min_pressure_Pa,mean_pressure_Pa,max_pressure_Pa,min_delta_pressure_Pa,"
          "max_delta_pressure_Pa,min_temperature_K,mean_temperature_K,max_temperature_K,"
          "pore_volume_m3,mass_kg"};
}

CsvSeries file_of(const Statistics& task, const Specification& source) {
  return {task.name + "/" + source.name + ".csv", "time_s,withdrawal_kg_s,withdrawn_kg"};
}

/// Means are weighted by the pore volume at the reference pressure.
void write_region(Folder& folder, const Statistics& task, const Snapshot& snapshot,
                  const Region& region, double stamp) {
  const Mesh& mesh = snapshot.mesh;
  const InitialFields& initial = snapshot.initial;
  Tally p;
  Tally dp;
  Tally T;
  std::array<double, 3> sums{};
  auto& [weight, pore_volume, mass] = sums;
  for (int i = 0; i < mesh.owned(); ++i) {
    if (&snapshot.input.region_of(mesh.block[i]) != &region) continue;
    const double V = mesh.volume[i] * initial.porosity[i];
    p.add(snapshot.pressure[i], V);
    dp.add(snapshot.pressure[i] - initial.pressure[i], V);
    T.add(snapshot.temperature(i), V);
    weight += V;
    pore_volume += pore_space(region.material.pores, V, snapshot.pressure[i]).value;
    mass += fluid_mass(snapshot.material(i), V, snapshot.pressure[i]);
  }
  for (Tally* tally : {&p, &dp, &T}) *tally = tally->over_ranks(mesh.comm());
  for (double& sum : sums) sum = global_sum(mesh.comm(), sum);

  const std::array row{p.min, p.weighted / weight, p.max, dp.min,      dp.max,
                       T.min, T.weighted / weight, T.max, pore_volume, mass};
  if (task.to_log) {
    log_line(
        "{}: '{}' at {:g} s: pressure {:g} to {:g} Pa, mean {:g}; change {:g} to {:g} Pa; "
        "temperature {:g} to {:g} K; pore volume {:g} m^3; mass {:.9g} kg",
        task.name, region.name, stamp, p.min, p.max, row[1], dp.min, dp.max, T.min, T.max,
        pore_volume, mass);
  }
  if (!task.to_csv) return;
  const CsvSeries file = file_of(task, region);
  on_first_rank(mesh.comm(),
                [&] { add_row(folder, file, stamp, fmt::to_string(fmt::join(row, ","))); });
}

void write_source(Folder& folder, const Statistics& task, const Snapshot& snapshot, int source,
                  double stamp) {
  const std::string& name = snapshot.input.sources[source].name;
  const double rate = snapshot.state.source_rates[source];
  const double withdrawn = snapshot.state.withdrawn[source];
  if (task.to_log) {
    log_line("{}: '{}' at {:g} s: withdraws {:g} kg/s, and {:g} kg so far", task.name, name, stamp,
             rate, withdrawn);
  }
  if (!task.to_csv) return;
  const CsvSeries file = file_of(task, snapshot.input.sources[source]);
  on_first_rank(snapshot.mesh.comm(),
                [&] { add_row(folder, file, stamp, fmt::format("{},{}", rate, withdrawn)); });
}

}  // namespace

std::vector<Planned> plan_statistics(const Statistics& task, const Case& input) {
  std::vector<Planned> planned;
  if (!task.to_csv) return planned;
  if (task.sources) {
    for (const int source : *task.sources)
      planned.push_back(file_of(task, input.sources[source]).planned());
    return planned;
  }
  for (const Region& region : input.regions) {
    if (region.simulated) planned.push_back(file_of(task, region).planned());
  }
  return planned;
}

void write_statistics(Folder& folder, const Statistics& task, const Snapshot& snapshot,
                      double stamp) {
  if (task.sources) {
    for (const int source : *task.sources) write_source(folder, task, snapshot, source, stamp);
    return;
  }
  for (const Region& region : snapshot.input.regions) {
    if (region.simulated) write_region(folder, task, snapshot, region, stamp);
  }
}

}  // namespace flow3d
