#include "output/run_log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/config.hpp"
#include "core/log.hpp"
#include "output/case_log.hpp"
#include "runtime/collective.hpp"
#include "runtime/runtime.hpp"
#include "solvers/hypre/library.hpp"

namespace flow3d {
namespace {

constexpr double seconds_between_lines = 5;
constexpr std::size_t ranks_to_list = 8;

std::string joined(const NamedTexts& texts, std::string_view between, std::string_view separator) {
  std::vector<std::string> parts;
  for (const auto& [name, text] : texts)
    parts.push_back(fmt::format("{}{}{}", name, between, text));
  return fmt::to_string(fmt::join(parts, separator));
}

std::string duration(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

std::string kokkos_kernels_version() {
  const std::vector<std::string> vendors = device::vendor_libraries();
  if (vendors.empty()) return config::kokkos_kernels_version;
  return fmt::format("{} (with {})", config::kokkos_kernels_version, fmt::join(vendors, " and "));
}

void log_gpu_code(const SelfCheck& check) {
  NamedTexts verdicts;
  for (const doctor::Library& library : check.gpu_code) {
    verdicts.emplace_back(std::filesystem::path(library.path).filename(),
                          to_string(library.verdict));
  }
  log_line("GPU code   {}", verdicts.empty() ? "not checked" : joined(verdicts, " ", "; "));
}

}  // namespace

void describe_machine(MPI_Comm comm, Backend backend, Report& report) {
  report.ranks = size_of(comm);
  report.hosts = gather(comm, machine().host);
  report.devices = gather(comm, machine().processor);
  report.self_check = machine().self_check;
  report.versions = {
    {"flow3d", config::version},
    {"Kokkos", device::kokkos_version()},
    {"Kokkos Kernels", kokkos_kernels_version()},
#if FLOW3D_HAS_HYPRE
    {"hypre", hypre::version()},
#endif
#if FLOW3D_HAS_CUDA
    {"CUDA", cuda_versions()},
    {"GPU compiler", device::compiler()},
#endif
    {"MPI", mpi_version()},
    {"compiler", config::compiler}
  };

  const char* processor = config::has_gpu ? "GPU" : "CPU";
  const std::string kokkos = fmt::format("{} (Kokkos {})", processor, device::backend());
  const std::string solver =
      backend == Backend::hypre ? fmt::format("{} (hypre)", processor) : kokkos;
  report.phases = {{"assembly", kokkos}, {"setup", solver}, {"solve", solver}};
  if (config::has_gpu && report.ranks > 1) {
    const GpuAwareness& mpi = machine().gpu_aware_mpi;
    report.phases.emplace_back(
        "halos",
        fmt::format("{} ({})", mpi.confirmed ? "GPU to GPU" : "through the host", mpi.evidence));
  }
}

void log_machine(const Report& report) {
  log_line(
      "flow3d {} on {} rank{}{}", config::version, report.ranks, report.ranks == 1 ? "" : "s",
      config::has_gpu ? fmt::format(", built for CUDA architecture {}", config::gpu_targets) : "");
  std::set<std::pair<std::string, std::string>> distinct;
  for (std::size_t rank = 0; rank < report.devices.size(); ++rank) {
    distinct.emplace(report.hosts[rank], report.devices[rank]);
    if (rank < ranks_to_list) {
      log_line("rank {:<5} {}: {}", rank, report.hosts[rank], report.devices[rank]);
    } else if (rank == ranks_to_list) {
      log_line("           report.json lists the other ranks");
    }
  }
  if (config::has_gpu && distinct.size() < report.devices.size()) {
    warn("{} ranks share {} GPU{}; one rank for each GPU is faster", report.ranks, distinct.size(),
         distinct.size() == 1 ? "" : "s");
  }
  log_line("versions   {}",
           joined({report.versions.begin() + 1, report.versions.end()}, " ", "; "));
  if (config::has_gpu) log_gpu_code(report.self_check);
  for (const std::string& warning : report.self_check.warnings) warn("{}", warning);
}

void log_opening(const Report& report) {
  log_machine(report);
  log_line("phases     {}", joined(report.phases, ": ", "; "));
}

void ProgressLog::add(const StepRecord& step, double fraction_done) {
  const int tenths = static_cast<int>(10 * fraction_done + 1e-9);
  if (tenths == tenths_logged_ && since_line_.seconds() < seconds_between_lines) return;
  if (tenths_logged_ < 0) {
    log_line("\n{:>8} {:>12} {:>12} {:>7} {:>7} {:>11} {:>6} {:>10}", "step", "time (s)", "dt (s)",
             "Newton", "linear", "mass error", "done", "time left");
  }
  const double left =
      elapsed_.seconds() * std::max(1 - fraction_done, 0.0) / (fraction_done - done_before_);
  log_line("{:8} {:12.6g} {:12.6g} {:7} {:7} {:11.2e} {:5.0f}% {:>10}", step.number, step.time,
           step.dt, step.newton_iterations, step.linear_iterations, step.balance.error(),
           100 * fraction_done, duration(left));
  tenths_logged_ = tenths;
  since_line_ = {};
}

void log_closing(const Report& report, const std::vector<Extremes>& ranges) {
  const Extremes pressure = ranges.front();
  const SolverEffort& effort = report.effort;
  const Balance& mass = report.balance;
  log_line("");
  if (effort.missed_linear_tolerances > 0) {
    warn("{} linear solves missed their tolerance, and so needed another Newton iteration or a cut",
         effort.missed_linear_tolerances);
  }
  if (report.unconverged_steps > 0) {
    warn("{} steps were accepted without converging, so the answer may be wrong",
         report.unconverged_steps);
  }
  log_line("reached    {:g} s in {} steps, with {} cuts, {} Newton and {} linear iterations",
           report.time, report.steps, report.step_cuts, effort.newton_iterations,
           effort.linear_iterations);
  log_line("pressure   {} Pa{}", span(pressure), pressure.min < 0 ? ", negative in places" : "");
  log_line(
      "timings    {:.3f} s: start-up {:.3f}, steps {:.3f} (assembly {:.3f}, setup {:.3f}, solve "
      "{:.3f}), output {:.3f}",
      report.total_seconds, report.startup_seconds, report.step_seconds, effort.assembly_seconds,
      effort.setup_seconds, effort.solve_seconds, report.output_seconds);
  log_line("mass       {:.9g} kg, from {:.9g} with {:.6g} in and {:.6g} out; balance error {:.2e}",
           mass.present, mass.initial, mass.inflow, mass.outflow, mass.error());
  if (!report.energy) return;
  const Balance& energy = *report.energy;
  log_line("energy     {:.9g} J, from {:.9g} with {:.6g} in and {:.6g} out; balance error {:.2e}",
           energy.present, energy.initial, energy.inflow, energy.outflow, energy.error());
  log_line("heat       the temperature is {}", span(ranges.back()));
}

// With x = c (p - p0), the exponential law stores exp(x) times as much for each Pa, and its
// density, which sets the heads and the volume of a given rate, is exp(x) / (1 + x) times as large.
void log_density_law(const Case& input, Extremes pressure, double stored_change) {
  const double range = pressure.max - pressure.min;
  if (!(range > pressure_resolution * pressure.magnitude())) return;
  const bool density_counts = length(input.gravity) > 0 || !input.sources.empty() ||
                              !input.wells.empty() || !input.aquifers.empty();
  for (const Region& region : input.regions) {
    const Fluid& fluid = region.material.fluid;
    const double c = fluid.compressibility;
    if (region.names_density_law || c == 0) continue;
    const double by_storage =
        c / (c + region.material.pores.compressibility) * std::min(stored_change / range, 1.0);
    const auto effect_at = [&](double p) {
      const double x = c * (p - fluid.pressure);
      return by_storage * std::abs(std::expm1(x)) +
             (density_counts ? std::abs(std::exp(x) / (1 + x) - 1) : 0);
    };
    const double effect = std::max(effect_at(pressure.min), effect_at(pressure.max));
    if (effect <= 1e-3) continue;
    log_line(
        "density    '{}' names no densityModelType, and has the linear law. With its exponential "
        "default, newer GEOS may differ by roughly {:.1f}% of the pressures' range",
        region.fluid_name, 100 * effect);
    return;
  }
}

}  // namespace flow3d
