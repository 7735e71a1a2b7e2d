#include "output/report.hpp"

#include <array>

#include "core/config.hpp"
#include "core/json.hpp"
#include "core/log.hpp"
#include "core/text.hpp"

namespace flow3d {
namespace {

const char* status_name(const std::optional<ExitStatus>& status) {
  if (!status) return "running";
  if (status == ExitStatus::stopped) return "stopped";
  return std::array{"done", "bug", "bad_input", "no_convergence", "machine"}.at(
      static_cast<int>(*status));
}

Json object_of(const NamedTexts& texts) {
  Json object = Json::object();
  for (const auto& [name, text] : texts) object[name] = text;
  return object;
}

Json solver_of(const std::optional<SolverSettings>& solver) {
  if (!solver) return nullptr;
  return {{"backend", to_string(solver->backend)},
          {"method", to_string(solver->method)},
          {"preconditioner", to_string(solver->preconditioner)},
          {"settings", describe(*solver)}};
}

Json energy_of(const std::optional<Balance>& energy) {
  if (!energy) return nullptr;
  return {{"total", energy->present},
          {"balance_error", energy->error()},
          {"initial", energy->initial},
          {"inflow", energy->inflow},
          {"outflow", energy->outflow}};
}

Json gpu_code_of(const SelfCheck& check) {
  Json libraries = Json::array();
  for (const doctor::Library& library : check.gpu_code) {
    libraries.push_back({{"library", library.path},
                         {"verdict", to_string(library.verdict)},
                         {"machine_code", machine_code_targets(library.code)},
                         {"ptx", ptx_targets(library.code)}});
  }
  return libraries;
}

}  // namespace

void write_report(const std::filesystem::path& folder, const Report& report) {
  const SolverEffort& effort = report.effort;
  const Json json = {{"status", status_name(report.status)},
                     {"error", text_or_null(report.error)},
                     {"name", report.name},
                     {"deck", report.deck},
                     {"resumed_from", text_or_null(report.resumed_from)},
                     {"cells", report.cells},
                     {"ranks", report.ranks},
                     {"steps", report.steps},
                     {"time", report.time},
                     {"total_mass", report.balance.present},
                     {"mass_balance_error", report.balance.error()},
                     {"initial_mass", report.balance.initial},
                     {"inflow", report.balance.inflow},
                     {"outflow", report.balance.outflow},
                     {"energy", energy_of(report.energy)},
                     {"newton_iterations", effort.newton_iterations},
                     {"linear_iterations", effort.linear_iterations},
                     {"setups", effort.setups},
                     {"missed_linear_tolerances", effort.missed_linear_tolerances},
                     {"step_cuts", report.step_cuts},
                     {"unconverged_steps", report.unconverged_steps},
                     {"solver", solver_of(report.solver)},
                     {"timings_s",
                      {{"startup", report.startup_seconds},
                       {"library_check", report.self_check.seconds},
                       {"steps", report.step_seconds},
                       {"assembly", effort.assembly_seconds},
                       {"setup", effort.setup_seconds},
                       {"solve", effort.solve_seconds},
                       {"output", report.output_seconds},
                       {"total", report.total_seconds}}},
                     {"peak_memory_bytes",
                      {{"host", report.peak_host_bytes}, {"device", report.peak_device_bytes}}},
                     {"phases", object_of(report.phases)},
                     {"hosts", report.hosts},
                     {"devices", report.devices},
                     {"versions", object_of(report.versions)},
                     {"gpu_targets", split(config::gpu_targets, ";")},
                     {"gpu_code", gpu_code_of(report.self_check)},
                     {"warnings", warnings_so_far()}};

  save_json(folder / report_name, json);
}

}  // namespace flow3d
