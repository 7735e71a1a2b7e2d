#pragma once

// A deck as a tree, with its includes expanded, in which everything knows its file and line.

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace flow3d::deck {

struct Attribute {
  std::string name;
  std::string value;
  Location where;
  mutable bool read = false;  ///< One that nobody reads is reported, so no setting is dropped.
};

struct Element {
  std::string tag;
  Location where;
  std::vector<Attribute> attributes;
  std::vector<Element> children;

  /// What the readers took for the attributes that it lacks. The manual is tested against this.
  mutable std::map<std::string, std::string> defaults{};
};

using Elements = std::vector<const Element*>;

/// An included file's children go at the end of the element that includes it, as in GEOS.
/// Several files are included in turn.
Element read_elements(const std::vector<std::filesystem::path>& files);

Elements with_tag(Elements elements, std::string_view tag);

Elements children(const Element& parent, std::string_view tag);

/// The children of all of the parent's blocks with that tag, in order.
Elements members(const Element& parent, std::string_view block);
Elements members(const Element& parent, std::string_view block, std::string_view tag);

/// A file's name is relative to the file that mentions it.
std::filesystem::path resolve(const Location& mention, const std::string& name);

}  // namespace flow3d::deck
