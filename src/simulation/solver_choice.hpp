#pragma once

#include <optional>

#include "deck/case.hpp"
#include "solvers/settings.hpp"

namespace flow3d {

/// Turns the deck's wishes into settings that this build can run. The back end is the one asked
/// for, or else the deck's, or else the fastest. For `direct`, the tolerance in `input` changes
/// too.
AdaptedSettings choose_solver(Case& input, std::optional<Backend> asked_for, bool reuse = true);

}  // namespace flow3d
