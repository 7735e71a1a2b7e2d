#pragma once

// Runs the program, as a user does.

#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace flow3d::test {

/// A command under the MPI launcher. Its shell knows the scratch folder as $FOLDER.
struct Job {
  Job(int ranks, const std::string& command);

  Scratch folder;
  int status;
  std::string log;
  std::string errors;
};

/// One run of flow3d, with its outputs in that folder.
struct Launch : Job {
  Launch(const std::filesystem::path& deck, int ranks, const std::string& arguments = "");

  nlohmann::json report() const { return nlohmann::json::parse(text_of(folder / "report.json")); }

  /// By id.
  std::vector<double> pressure() const;
};

/// The text that an XPath query selects in an XML file.
std::string selected(const std::filesystem::path& path, const std::string& query);

/// A scalar field by id, from a series of ASCII plots that also hold localToGlobalMap.
std::vector<double> plotted(const std::filesystem::path& series, double time,
                            const std::string& field);

void expect_one_error(const Job& run, int status, const std::string& message);

/// The solvers that this build has.
std::vector<std::string> solvers();

}  // namespace flow3d::test
