#pragma once

#include "deck/element.hpp"

namespace flow3d::deck {

/// Refuses elements and attributes that GEOS does not know, and lists the elements that GEOS knows
/// but flow3d lacks. Attributes that cannot change an answer are marked as read.
void check_vocabulary(const Element& root);

/// Refuses the first attribute that nothing has read, since it would be dropped.
void check_all_read(const Element& root);

}  // namespace flow3d::deck
