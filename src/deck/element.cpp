#include "deck/element.hpp"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <set>

#include "core/files.hpp"
#include "core/text.hpp"

namespace flow3d::deck {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t max_deck_bytes = 16U << 20U;  ///< For all of a deck's XML files together.
constexpr std::ptrdiff_t max_marks = 300'000;          ///< Tags and attributes in all those files.
constexpr int max_files = 1000;
constexpr int max_depth = 64;  ///< Of elements and includes together.

/// Turns pugixml's offsets, which count bytes of UTF-8, into lines.
class LineIndex {
 public:
  LineIndex(std::string file, std::string_view bytes, pugi::xml_encoding encoding)
      : file_(std::move(file)) {
    const bool wide = encoding == pugi::encoding_utf16_le || encoding == pugi::encoding_utf16_be;
    line_ends_.reserve(std::count(bytes.begin(), bytes.end(), '\n'));
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      if (bytes[i] == '\n') line_ends_.push_back(static_cast<int>(wide ? i / 2 + 2 : i));
    }
  }

  Location at(std::ptrdiff_t offset) const {
    const auto end = std::lower_bound(line_ends_.begin(), line_ends_.end(), offset);
    return {file_, 1 + static_cast<int>(end - line_ends_.begin())};
  }

 private:
  std::string file_;
  std::vector<int> line_ends_;
};

/// Gives an included file's content to the element that includes it.
void adopt(Element included, Element& parent) {
  if (included.tag != parent.tag) {
    throw bad_input(included.where,
                    fmt::format("the root is <{}>, but the file is included in the <{}> at {}; the "
                                "two must be the same",
                                included.tag, parent.tag, to_string(parent.where)));
  }
  for (Attribute& attribute : included.attributes) {
    const auto same = [&](const Attribute& other) { return other.name == attribute.name; };
    if (std::none_of(parent.attributes.begin(), parent.attributes.end(), same)) {
      parent.attributes.push_back(std::move(attribute));
    }
  }
  std::move(included.children.begin(), included.children.end(),
            std::back_inserter(parent.children));
}

class Loader {
 public:
  std::vector<std::string> warnings;

  Element load(const fs::path& path, const std::string& bytes, int depth) {
    pugi::xml_document document;
    const pugi::xml_parse_result parsed = document.load_buffer(bytes.data(), bytes.size());
    const LineIndex lines(path.string(), bytes, parsed.encoding);
    if (!parsed) {
      throw bad_input(lines.at(parsed.offset),
                      fmt::format("this is not well-formed XML: {}", parsed.description()));
    }
    if (const pugi::xml_node second = document.document_element().next_sibling()) {
      throw bad_input(lines.at(second.offset_debug()),
                      "there is more after the end of the root element; move it inside");
    }

    open_.push_back(fs::weakly_canonical(path));
    Element root = convert(document.document_element(), lines, depth);
    open_.pop_back();
    return root;
  }

  /// Enforces the size limits before parsing, since a parsed tag takes 100 times its bytes in
  /// memory.
  void count(const fs::path& path, const std::string& bytes) {
    bytes_ += bytes.size();
    marks_ +=
        std::count_if(bytes.begin(), bytes.end(), [](char c) { return c == '<' || c == '='; });
    if (++files_ <= max_files && bytes_ <= max_deck_bytes && marks_ <= max_marks) return;
    throw bad_input(fmt::format(
        "with {}, the deck has more than {} files, {} bytes, or {} tags and attributes; give "
        "long lists of values as a table's files",
        path.string(), max_files, max_deck_bytes, max_marks));
  }

 private:
  std::string read_included(const fs::path& path, const Location& mention) {
    try {
      size_of_file(path);  // Every rank reads it, so it cannot be a pipe.
      if (contains(open_, fs::weakly_canonical(path))) {
        throw bad_input(fmt::format("{} includes itself; remove this include", path.string()));
      }
      std::string bytes = read_at_most(path, max_deck_bytes + 1);
      count(path, bytes);
      return bytes;
    } catch (const Error& error) {
      throw bad_input(mention, error.what());
    }
  }

  /// GEOS ignores text between elements. Text with a `=` is refused, as it may be a misplaced
  /// setting.
  void check_stray_text(const pugi::xml_node& node, const LineIndex& lines) {
    const std::string_view text = trim(node.value());
    const Location where = lines.at(node.offset_debug() + (text.data() - node.value()));
    const std::string message = fmt::format(
        "the text '{}' stands between elements; remove it, or put it in a comment", excerpt(text));
    if (contains(text, '=')) throw bad_input(where, message);
    warnings.push_back(to_string(where) + ": " + message);
  }

  static std::vector<Attribute> attributes_of(const pugi::xml_node& node, const LineIndex& lines) {
    std::vector<Attribute> attributes;
    std::set<std::string_view> seen;
    for (const pugi::xml_attribute& attribute : node.attributes()) {
      // Names point into the parsed text, so they are as far apart as in the file.
      const Location where = lines.at(node.offset_debug() + (attribute.name() - node.name()));
      if (!seen.insert(attribute.name()).second) {
        throw bad_input(where, fmt::format("<{}> has '{}' twice; remove one", node.name(),
                                           excerpt(attribute.name())));
      }
      attributes.push_back({attribute.name(), attribute.value(), where});
    }
    return attributes;
  }

  Element convert(const pugi::xml_node& node, const LineIndex& lines, int depth) {
    Element element{node.name(), lines.at(node.offset_debug()), attributes_of(node, lines), {}};
    if (depth > max_depth) {
      throw bad_input(element.where,
                      fmt::format("elements and includes nest more than {} deep", max_depth));
    }
    std::vector<Element> includes;
    for (const pugi::xml_node& child : node.children()) {
      if (child.type() != pugi::node_element) {
        check_stray_text(child, lines);
        continue;
      }
      Element converted = convert(child, lines, depth + 1);
      (converted.tag == "Included" ? includes : element.children).push_back(std::move(converted));
    }
    for (const Element& list : includes) {
      for (const Element& file : list.children) include(file, element, depth);
    }
    return element;
  }

  void include(const Element& file, Element& parent, int depth) {
    if (file.tag != "File" || file.attributes.size() != 1 || file.attributes[0].name != "name") {
      throw bad_input(file.where,
                      "<Included> holds only elements of the form <File name=\"...\"/>");
    }
    const Attribute& name = file.attributes[0];
    if (contains(name.value, '$')) {
      throw bad_input(name.where,
                      "as in GEOS, the name of an included file cannot hold a parameter");
    }
    const fs::path path = resolve(name.where, name.value);
    adopt(load(path, read_included(path, name.where), depth + 1), parent);
  }

  std::vector<fs::path> open_;  ///< The chain of files being included.
  int files_ = 0;
  std::uintmax_t bytes_ = 0;
  std::ptrdiff_t marks_ = 0;
};

}  // namespace

bool is_stream(const fs::path& path) {
  const std::string folder = path.parent_path();
  return path == "-" || folder == "/dev" || folder == "/dev/fd" || starts_with(folder, "/proc/");
}

Source read_source(const fs::path& path) {
  if (std::error_code ignored; path.parent_path() == "/dev/fd" && !fs::exists(path, ignored))
    throw cannot_read(path,
                      "mpirun passes on only standard input; pipe the deck into it, with -i -");
  Source source{is_stream(path) ? "(pipe)" : path,
                read_at_most(path == "-" ? "/dev/stdin" : path, max_deck_bytes + 1)};
  if (source.bytes.empty()) throw cannot_read(path, "it is empty");
  return source;
}

Element read_elements(const std::vector<Source>& sources) {
  Loader loader;
  Element root;
  for (const auto& [path, bytes] : sources) {
    loader.count(path, bytes);
    Element loaded = loader.load(path, bytes, 0);
    if (root.tag.empty()) {
      root = std::move(loaded);
    } else {
      adopt(std::move(loaded), root);
    }
  }
  root.warnings = std::move(loader.warnings);
  return root;
}

Elements with_tag(Elements elements, std::string_view tag) {
  const auto differs = [&](const Element* element) { return element->tag != tag; };
  elements.erase(std::remove_if(elements.begin(), elements.end(), differs), elements.end());
  return elements;
}

Elements children(const Element& parent, std::string_view tag) {
  Elements found;
  for (const Element& child : parent.children) {
    if (child.tag == tag) found.push_back(&child);
  }
  return found;
}

Elements members(const Element& parent, std::string_view block) {
  Elements found;
  for (const Element* repeat : children(parent, block)) {
    for (const Element& child : repeat->children) found.push_back(&child);
  }
  return found;
}

Elements members(const Element& parent, std::string_view block, std::string_view tag) {
  return with_tag(members(parent, block), tag);
}

fs::path resolve(const Location& mention, const std::string& name) {
  return fs::path(mention.file).parent_path() / trim(name);
}

}  // namespace flow3d::deck
