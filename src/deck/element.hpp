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
  mutable bool read = false;  ///< Unread attributes are refused, so no setting is ignored.
};

struct Element {
  std::string tag;
  Location where;
  std::vector<Attribute> attributes;
  std::vector<Element> children;
  std::vector<std::string> warnings{};  ///< On the root only: the warnings from parsing.

  /// The defaults that the readers used for absent attributes. The manual is tested against these.
  mutable std::map<std::string, std::string> defaults{};
};

using Elements = std::vector<const Element*>;

/// A deck that the command line names.
struct Source {
  std::filesystem::path path;  ///< For messages, and for the files that it names.
  std::string bytes;
};

/// Whether the path is `-` or one such as /dev/stdin or /dev/fd/3, and so has no folder or name.
bool is_stream(const std::filesystem::path& path);

/// Reads the whole deck into memory, since it may be a pipe, which can be read only once.
Source read_source(const std::filesystem::path& path);

/// An included file's children go at the end of the element that includes it, as in GEOS.
/// Several sources are included in turn.
Element read_elements(const std::vector<Source>& sources);

Elements with_tag(Elements elements, std::string_view tag);

Elements children(const Element& parent, std::string_view tag);

/// The children of all of the parent's blocks with that tag, in order.
Elements members(const Element& parent, std::string_view block);
Elements members(const Element& parent, std::string_view block, std::string_view tag);

/// A file's name is relative to the file that mentions it.
std::filesystem::path resolve(const Location& mention, const std::string& name);

}  // namespace flow3d::deck
