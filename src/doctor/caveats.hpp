#pragma once

// What a verdict leaves out. Silence about these would be a false all-clear.

#include "doctor/diagnosis.hpp"

namespace flow3d::doctor {

enum class Target { file, folder, process };

/// None is fatal. `name` is the target as the user knows it.
std::vector<Finding> find_caveats(const std::string& name, Target target, const Program& program,
                                  const std::vector<Library>& libraries);

/// Whether any of them has GPU code that was held against a card.
bool any_judged(const std::vector<Library>& libraries);

}  // namespace flow3d::doctor
