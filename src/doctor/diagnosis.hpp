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

Diagnosis diagnose_gpu_code(const Program& program, const Platform& platform);

/// Also finds the libraries that are missing, or that cannot be in one program.
Diagnosis diagnose(const Program& program, const Platform& platform);

/// For a machine that is only supposed: its driver may not know its card at all.
std::optional<Finding> find_unsupported_card(const Platform& platform);

/// A file does not show whether it uses unified memory, so this one is about the machine.
std::optional<Finding> find_lack_of_managed_access(const Platform& platform);

bool any_fatal(const std::vector<Finding>& findings);

/// Such as "12 objects of hypre: csr_matrix, par_amg (hypreGPUKernel_init), ...".
std::string describe_members(const Group& group);

}  // namespace flow3d::doctor
