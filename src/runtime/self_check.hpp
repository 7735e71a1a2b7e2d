#pragma once

// flow3d-doctor's check, made by a program on itself before its first kernel.

#include <string>
#include <vector>

#include "doctor/library.hpp"

namespace flow3d {

struct SelfCheck {
  std::vector<doctor::Library> gpu_code;  ///< The loaded libraries that contain GPU code.
  std::vector<std::string> warnings;
  double seconds = 0;
};

/// All of this process, or only flow3d's library and those that it needs.
enum class Extent { program, library };

/// Throws if a library cannot run on the platform's card, or if two MPIs are loaded.
SelfCheck check_self(const doctor::Platform& platform, Extent extent);

}  // namespace flow3d
