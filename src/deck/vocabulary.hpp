#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "deck/element.hpp"

namespace flow3d::deck {

/// Refuses elements and attributes that GEOS does not know, and lists the elements that GEOS knows
/// but flow3d lacks. Attributes that cannot change an answer are marked as read.
void check_vocabulary(const Element& root);

/// Refuses the first attribute that nothing has read, since it would be dropped.
void check_all_read(const Element& root);

/// What GEOS allows in an element, as blank-separated names.
struct GeosElement {
  std::string_view tag;  ///< PARENT/TAG where a tag has a second meaning.
  std::string_view children;
  std::string_view attributes;
  std::string_view inert_attributes;  ///< They change no answer of a single-phase run.
};

/// The GEOS elements that flow3d reads.
extern const std::vector<GeosElement> geos_elements;

/// Null if the element is not in geos_elements.
const GeosElement* find_geos_element(std::string_view parent, std::string_view tag);

/// Whether the element is ignored whole, being for GEOS's test scripts or for solvers flow3d
/// replaces or lacks.
bool is_passed_over(std::string_view tag);

// Names that GEOS had before October 2024, and later ones whose features flow3d lacks.

/// What to write now in place of an older attribute of that element, or an older child. Empty for
/// any other name.
std::string_view advice_for_older(std::string_view tag, std::string_view name);

bool is_newer_child(std::string_view tag, std::string_view child);

struct NewerAttribute {
  std::string_view tags;
  std::string_view name;
  std::string_view neutral;  ///< The default value of each item, which changes nothing.
  std::string_view feature;
};

/// Null unless the attribute is one of newer GEOS whose feature flow3d lacks.
const NewerAttribute* find_newer_attribute(std::string_view tag, std::string_view name);

}  // namespace flow3d::deck
