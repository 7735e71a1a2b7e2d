#pragma once

#include <string_view>
#include <vector>

namespace flow3d::deck {

/// What GEOS allows in an element, as blank-separated names.
struct GeosElement {
  std::string_view tag;
  std::string_view children;
  std::string_view attributes;
  std::string_view inert_attributes;  ///< They change no answer of a single-phase run.
};

/// Those that flow3d reads.
extern const std::vector<GeosElement> geos_elements;

/// Null for any other.
const GeosElement* find_geos_element(std::string_view tag);

}  // namespace flow3d::deck
