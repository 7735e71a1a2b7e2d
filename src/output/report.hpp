#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "flow/reservoir.hpp"
#include "runtime/self_check.hpp"

namespace flow3d {

inline constexpr const char* report_name = "report.json";
inline constexpr const char* report_signature = R"("resumed_from": )";

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

/// What is known of a run so far, so that it can be written whenever the run ends.
struct Report {
  std::string name;
  std::string deck;
  std::string resumed_from;
  std::optional<ExitStatus> status;  ///< None while it runs.
  std::string error;

  int ranks = 0;
  std::vector<std::string> hosts, devices;  ///< By rank.
  NamedTexts versions;
  SelfCheck self_check;
  NamedTexts phases;  ///< The processor and library on which each phase runs.
  std::optional<SolverSettings> solver;

  GlobalIndex cells = 0;
  GlobalIndex steps = 0;
  GlobalIndex step_cuts = 0;
  GlobalIndex unconverged_steps = 0;
  double time = 0;
  Balance balance;
  std::optional<Balance> energy;
  SolverEffort effort;

  double startup_seconds = 0;
  double step_seconds = 0;
  double output_seconds = 0;
  double total_seconds = 0;
  GlobalIndex peak_host_bytes = 0;  ///< The most on any rank, as is the next.
  GlobalIndex peak_device_bytes = 0;
};

/// Writes report.json. The folder must exist.
void write_report(const std::filesystem::path& folder, const Report& report);

}  // namespace flow3d
