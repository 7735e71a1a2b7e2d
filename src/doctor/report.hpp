#pragma once

// What flow3d-doctor prints.

#include <string>
#include <vector>

#include "doctor/diagnosis.hpp"

namespace flow3d::doctor {

struct Report {
  Platform platform;
  std::vector<Diagnosis> files;
  std::vector<Finding> findings;  ///< Of all files, each once.
};

/// With no file, the machine alone is judged.
Report make_report(const std::vector<std::string>& files, const Platform& platform);

std::string as_text(const Report& report);
std::string as_json(const Report& report);

}  // namespace flow3d::doctor
