#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace flow3d::deck {

/// What GEOS allows in an element, as blank-separated names.
struct GeosElement {
  std::string_view tag;  ///< PARENT/TAG where a tag has a second meaning.
  std::string_view children;
  std::string_view attributes;
  std::string_view inert_attributes;  ///< They change no answer of a single-phase run.
};

/// Those that flow3d reads.
extern const std::vector<GeosElement> geos_elements;

/// Null for any other.
const GeosElement* find_geos_element(std::string_view parent, std::string_view tag);

/// Such an element, with all in it, is for GEOS's test scripts or for solvers that flow3d replaces.
bool is_passed_over(std::string_view tag);

}  // namespace flow3d::deck
