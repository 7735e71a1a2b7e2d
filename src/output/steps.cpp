#include "output/steps.hpp"

#include <fmt/format.h>

namespace flow3d {
namespace {

const CsvSeries steps_file{"steps.csv",
                           "step,time_s,dt_s,cuts,newton_iterations,linear_iterations,"
                           "residual_norm,total_mass_kg,mass_balance_error"};
const CsvSeries wells_file{"wells.csv",
                           "step,time_s,well,control,bhp_Pa,surface_rate_m3_s,mass_rate_kg_s"};

/// As in GEOS, a shut well gives zeros.
struct WellRates {
  const char* control = "shut";
  double bhp = 0;
  double mass = 0;
  double volume = 0;  ///< At the conditions of its target.
  double surface = 0;
};

WellRates rates_of(const Well& well, const Vec3& gravity, const WellState& state) {
  if (state.shut) return {};
  return {state.control == Control::bhp ? "BHP" : "rate",
          bottom_hole_pressure(well, gravity, state), state.q[0], volume_rate(well, state),
          state.q[0] / density(well.fluid, well.controls.surface()).value};
}

/// Named for its controls as in GEOS, and for the well too if others share those.
CsvSeries rates_file(const Case& input, const Well& well, bool shared) {
  return {fmt::format("{}/{}{}.csv", input.rates_folder, well.controls.name,
                      shared ? "." + well.name : ""),
          "time_s,bhp_Pa,mass_rate_kg_s,volume_rate_m3_s"};
}

}  // namespace

void begin_step_files(Folder& folder, const Case& input) {
  take_up(folder, steps_file);
  if (!input.wells.empty()) take_up(folder, wells_file);
}

void write_step(Folder& folder, const Case& input, const StepRecord& step,
                const std::vector<WellState>& wells) {
  const auto number = static_cast<double>(step.number);
  add_row(folder, steps_file, number,
          fmt::format("{},{},{},{},{},{:.6e},{},{:.6e}", step.time, step.dt, step.cuts,
                      step.newton_iterations, step.linear_iterations, step.residual_norm,
                      step.balance.present, step.balance.error()));
  std::map<std::string, int> users;
  for (const Well& well : input.wells) ++users[well.controls.name];
  std::vector<std::string> rows;
  for (std::size_t w = 0; w < wells.size(); ++w) {
    const Well& well = input.wells[w];
    const WellRates rates = rates_of(well, input.gravity, wells[w]);
    rows.push_back(fmt::format("{},{},{},{},{},{}", step.time, well.name, rates.control, rates.bhp,
                               rates.surface, rates.mass));
    if (input.rates_folder.empty()) continue;
    add_row(folder, rates_file(input, well, users[well.controls.name] > 1), step.time,
            fmt::format("{},{},{}", rates.bhp, rates.mass, rates.volume));
  }
  if (!rows.empty()) add_rows(folder, wells_file, number, rows);
}

}  // namespace flow3d
