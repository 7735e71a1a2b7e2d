#pragma once

// What stands between a program and a machine, in words, with the cures.

#include <string>
#include <vector>

#include "doctor/library.hpp"
#include "doctor/program.hpp"

namespace flow3d::doctor {

struct Finding {
  bool fatal = false;
  std::string library;  ///< The path of the one at fault, if one is.
  std::string text;
};

struct Diagnosis {
  std::vector<Library> libraries;  ///< The file itself comes first.
  std::vector<Finding> findings;
};

Diagnosis diagnose(const Program& program, const Platform& platform);

/// A file does not show whether it uses unified memory, so this one is about the machine.
std::optional<Finding> find_lack_of_managed_access(const Platform& platform);

bool any_fatal(const std::vector<Finding>& findings);

/// Such as "12 objects of hypre: csr_matrix, par_amg (hypreGPUKernel_init), ...".
std::string describe_members(const Group& group);

}  // namespace flow3d::doctor
