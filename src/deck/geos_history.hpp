#pragma once

// Names that GEOS had before October 2024, and later ones whose features flow3d lacks.

#include <string_view>

namespace flow3d::deck {

/// What to write now in place of an older attribute of that element, or an older child. Empty for
/// any other name.
std::string_view advice_for_older(std::string_view tag, std::string_view name);

bool is_newer_child(std::string_view tag, std::string_view child);

struct NewerAttribute {
  std::string_view tags;
  std::string_view name;
  std::string_view neutral;  ///< The item of its default, which changes nothing.
  std::string_view feature;
};

/// Null for any other.
const NewerAttribute* find_newer_attribute(std::string_view tag, std::string_view name);

}  // namespace flow3d::deck
