#pragma once

// What flow3d-doctor prints.

#include <string>
#include <vector>

#include "doctor/caveats.hpp"

namespace flow3d::doctor {

/// The diagnosis of one argument. That of a folder or a process has only the libraries with GPU
/// code, the worst first.
struct Entry : Diagnosis {
  std::string path;
  Target target = Target::file;
  std::size_t binaries = 0;  ///< All that were read.
};

struct Report {
  Platform platform;
  std::vector<Entry> files;
  std::vector<Finding> findings;  ///< Of the machine and of all files, each once.
};

/// Each path is a file, a folder, or a process as /proc/ID. With none, the machine alone is judged.
Report make_report(
    const std::vector<std::string>& paths, const Platform& platform,
    const Progress& progress = [](std::size_t, std::size_t) {});

/// Whether there are files, and none had GPU code that could be held against a card.
bool nothing_judged(const Report& report);

std::string as_text(const Report& report);
std::string as_json(const Report& report);

}  // namespace flow3d::doctor
