#pragma once

// The syntax of GEOS's preprocessor: $parameters$, [units] and `arithmetic`.

#include "deck/case.hpp"
#include "deck/element.hpp"

namespace flow3d::deck {

/// Leaves plain values in the tree. If the deck uses that syntax at all, it also merges what the
/// preprocessor would. The overrides win over the deck's <Parameters>.
void preprocess(Element& root, const Parameters& overrides);

}  // namespace flow3d::deck
