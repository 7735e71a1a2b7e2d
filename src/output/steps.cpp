#include "output/steps.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace flow3d {
namespace {

constexpr const char* steps_name = "steps.csv";

struct StepFiles {
  CsvSeries steps, wells, fluxes;
};

StepFiles step_files(const Case& input) {
  const auto with_heat = [&](const char* columns) { return input.heat ? columns : ""; };
  return {{steps_name,
           "step,time_s,dt_s,cuts,newton_iterations,linear_iterations,residual_norm,total_mass_kg,"
           "mass_balance_error",
           with_heat(",total_energy_J,energy_balance_error")},
          {"wells.csv", "step,time_s,well,control,bhp_Pa,surface_rate_m3_s,mass_rate_kg_s",
           with_heat(",temperature_K,power_W")},
          {"fluxes.csv", "step,time_s,condition,mass_rate_kg_s", with_heat(",power_W")}};
}

/// In the order of Reservoir::inflows and Reservoir::powers.
std::vector<std::string> condition_names(const Case& input) {
  std::vector<std::string> names;
  for (const auto* entries : {&input.sources, &input.dirichlet, &input.face_pressures}) {
    for (const Specification& entry : *entries) names.push_back(entry.name);
  }
  for (const Aquifer& aquifer : input.aquifers) names.push_back(aquifer.faces.name);
  for (const auto* entries : {&input.cell_temperatures, &input.face_temperatures}) {
    for (const Specification& entry : *entries) names.push_back(entry.name);
  }
  return names;
}

struct WellRates {
  const char* control = "shut";
  double bhp = 0;
  double mass = 0;
  double volume = 0;  ///< At the conditions of its target.
  double surface = 0;
};

WellRates rates_of(const Well& well, const Vec3& gravity, const WellState& state) {
  if (state.shut) return {"shut", state.resting_bhp};
  if (state.control == Control::stopped)
    return {"shut", bottom_hole_pressure(well, gravity, state)};
  const double at_surface = surface_density(well);
  return {state.control == Control::bhp ? "BHP" : "rate",
          bottom_hole_pressure(well, gravity, state), state.q[0], volume_rate(well, state),
          at_surface > 0 ? state.q[0] / at_surface : NAN};
}

/// A well's temperature, and the W that enter at its head.
std::string heat_columns(const Case& input, const Well& well, const WellState& state,
                         double mass_rate) {
  if (!input.heat || !state.temperature) return "";
  const double T = *state.temperature;
  const double at_head = mass_rate > 0 ? well.controls.injection_temperature.value_or(T) : T;
  return fmt::format(",{},{}", T, mass_rate * enthalpy(*input.heat, at_head));
}

/// A rates file for each well, if the deck asks for them. As in GEOS, a file is named after the
/// well's controls. The well's name is added if several wells share those.
std::vector<CsvSeries> rates_files(const Case& input) {
  if (input.rates_folder.empty()) return {};
  std::map<std::string, int> users;
  for (const Well& well : input.wells) ++users[well.controls.name];
  std::vector<CsvSeries> files;
  files.reserve(input.wells.size());
  for (const Well& well : input.wells) {
    files.push_back({fmt::format("{}/{}{}.csv", input.rates_folder, well.controls.name,
                                 users[well.controls.name] > 1 ? "." + well.name : ""),
                     "time_s,bhp_Pa,mass_rate_kg_s,volume_rate_m3_s"});
  }
  return files;
}

}  // namespace

std::vector<Planned> plan_step_files(const Case& input) {
  const auto [steps_file, wells_file, fluxes_file] = step_files(input);
  std::vector<Planned> planned{steps_file.planned()};
  if (!input.wells.empty()) planned.push_back(wells_file.planned());
  if (!condition_names(input).empty()) planned.push_back(fluxes_file.planned());
  for (const CsvSeries& file : rates_files(input)) planned.push_back(file.planned());
  return planned;
}

bool has_steps_after(const Folder& folder, GlobalIndex step) {
  std::ifstream file(folder.path / steps_name);
  for (std::string row; std::getline(file, row);) {
    if (parse_real(row.substr(0, row.find(','))) > static_cast<double>(step)) return true;
  }
  return false;
}

void begin_step_files(Folder& folder, const Case& input) {
  const auto [steps_file, wells_file, fluxes_file] = step_files(input);
  reopen(folder, steps_file);
  if (!input.wells.empty()) reopen(folder, wells_file);
  if (!condition_names(input).empty()) reopen(folder, fluxes_file);
}

void write_step(Folder& folder, const Case& input, const StepRecord& step,
                const Reservoir& reservoir) {
  const auto [steps_file, wells_file, fluxes_file] = step_files(input);
  const std::vector<WellState>& wells = reservoir.state().wells;
  const std::optional<Balance>& energy = reservoir.state().energy;
  const auto number = static_cast<double>(step.number);
  add_row(folder, steps_file, number,
          fmt::format("{},{},{},{},{},{:.6e},{},{:.6e}", step.time, step.dt, step.cuts,
                      step.newton_iterations, step.linear_iterations, step.residual_norm,
                      step.balance.present, step.balance.error()) +
              (energy ? fmt::format(",{},{:.6e}", energy->present, energy->error()) : ""));
  const std::vector<CsvSeries> files = rates_files(input);
  std::vector<std::string> rows;
  for (std::size_t w = 0; w < wells.size(); ++w) {
    const Well well = at_temperature(input.wells[w], wells[w].temperature);
    const WellRates rates = rates_of(well, input.gravity, wells[w]);
    rows.push_back(fmt::format("{},{},{},{},{},{}", step.time, well.name, rates.control, rates.bhp,
                               rates.surface, rates.mass) +
                   heat_columns(input, well, wells[w], rates.mass));
    if (files.empty()) continue;
    add_row(folder, files[w], step.time,
            fmt::format("{},{},{}", rates.bhp, rates.mass, rates.volume));
  }
  if (!rows.empty()) add_rows(folder, wells_file, number, rows);

  rows = condition_names(input);
  std::vector<double> inflows = reservoir.inflows();
  inflows.resize(rows.size());  // A given temperature moves no mass.
  for (std::size_t k = 0; k < rows.size(); ++k) {
    rows[k] = fmt::format("{},{},{}", step.time, rows[k], inflows[k]);
    if (input.heat) rows[k] += fmt::format(",{}", reservoir.powers()[k]);
  }
  if (!rows.empty()) add_rows(folder, fluxes_file, number, rows);
}

}  // namespace flow3d
