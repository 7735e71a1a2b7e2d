#include "deck/vocabulary.hpp"

#include <fmt/format.h>

#include "deck/attributes.hpp"
#include "deck/geos_names.hpp"

namespace flow3d::deck {
namespace {

bool is_schema_hint(const Attribute& attribute) {
  return attribute.name == "xmlns:xsi" || attribute.name == "xsi:noNamespaceSchemaLocation";
}

void check_attributes(const Element& element, const GeosElement& known) {
  const std::vector<std::string> inert = split(known.inert_attributes);
  std::vector<std::string> valid = split(known.attributes);
  valid.insert(valid.end(), inert.begin(), inert.end());

  for (const Attribute& attribute : element.attributes) {
    attribute.read = is_schema_hint(attribute) || contains(inert, attribute.name);
    if (attribute.read) continue;
    if (!contains(valid, attribute.name)) {
      throw bad_value(attribute, fmt::format("<{}> has no such attribute; {}", element.tag,
                                             suggest(attribute.name, valid)));
    }
  }
}

/// Keeps the first element with each tag that flow3d lacks.
void check_element(const Element& element, Elements& lacking) {
  const GeosElement& known = *find_geos_element(element.tag);
  check_attributes(element, known);
  if (element.tag == "Benchmarks") return;  // Instructions for GEOS's own test scripts.

  const std::vector<std::string> valid = split(known.children);
  for (const Element& child : element.children) {
    if (!contains(valid, child.tag)) {
      throw bad_input(child.where, fmt::format("<{}> cannot hold <{}>; {}", element.tag,
                                               excerpt(child.tag), suggest(child.tag, valid)));
    }
    const auto same_tag = [&](const Element* other) { return other->tag == child.tag; };
    if (find_geos_element(child.tag) != nullptr) {
      check_element(child, lacking);
    } else if (std::none_of(lacking.begin(), lacking.end(), same_tag)) {
      lacking.push_back(&child);
    }
  }
}

}  // namespace

void check_vocabulary(const Element& root) {
  if (root.tag != "Problem") {
    throw bad_input(root.where,
                    fmt::format("the root is <{}>, and a deck's is <Problem>", excerpt(root.tag)));
  }
  Elements lacking;
  check_element(root, lacking);
  if (lacking.empty()) return;

  std::string message = "this is valid GEOS, but flow3d does not support";
  for (const Element* element : lacking) {
    message += fmt::format("\n  <{}> ({})", element->tag, to_string(element->where));
  }
  throw bad_input(lacking.front()->where, message);
}

void check_all_read(const Element& root) {
  if (root.tag == "Benchmarks") return;
  for (const Attribute& attribute : root.attributes) {
    if (!attribute.read) throw unsupported(attribute, fmt::format("it on <{}>", root.tag));
  }
  for (const Element& child : root.children) check_all_read(child);
}

}  // namespace flow3d::deck
