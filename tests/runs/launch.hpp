#pragma once

// Runs the program, as a user does.

#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace flow3d::test {

/// One run of flow3d under the MPI launcher, with its outputs in a scratch folder.
struct Launch {
  Launch(const std::filesystem::path& deck, int ranks, const std::string& arguments = "");

  nlohmann::json report() const { return nlohmann::json::parse(text_of(folder / "report.json")); }

  /// By id.
  std::vector<double> pressure() const;

  Scratch folder;
  int status;
  std::string log;
  std::string errors;
};

/// The solvers that this build has.
std::vector<std::string> solvers();

}  // namespace flow3d::test
