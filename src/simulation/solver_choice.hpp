#pragma once

#include <optional>

#include "deck/case.hpp"
#include "solvers/settings.hpp"

namespace flow3d {

/// The one asked for, or else the deck's, or else the fastest.
Backend backend_for(const Case& input, std::optional<Backend> asked_for);

/// Turns the deck's wishes into settings that this build can run. For `direct`, the tolerance in
/// `input` changes too.
AdaptedSettings choose_solver(Case& input, std::optional<Backend> asked_for, bool reuse = true);

}  // namespace flow3d
