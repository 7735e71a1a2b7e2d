#pragma once

// A deck as a tree, with its includes expanded, in which everything knows its file and line.

#include <filesystem>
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
};

using Elements = std::vector<const Element*>;

/// An included file's children go at the end of the element that includes it, as in GEOS.
Element read_elements(const std::filesystem::path& path);

Elements children(const Element& parent, std::string_view tag);

/// The children of all of the parent's blocks with that tag, in order.
Elements members(const Element& parent, std::string_view block);

/// A file's name is relative to the file that mentions it.
std::filesystem::path resolve(const Location& mention, const std::string& name);

}  // namespace flow3d::deck
