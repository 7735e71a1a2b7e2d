#include "deck/vocabulary.hpp"

#include <fmt/format.h>

#include "deck/attributes.hpp"

namespace flow3d::deck {
namespace {

bool is_schema_hint(const Attribute& attribute) {
  return attribute.name == "xmlns:xsi" || attribute.name == "xsi:noNamespaceSchemaLocation";
}

/// Accepts a newer attribute only with its default value, which GEOS's tools write out explicitly.
void check_newer(const Attribute& attribute, const NewerAttribute& newer) {
  for (const std::string& item : split(attribute.value, "{}, \t\r\n")) {
    if (parse_real(item) && parse_real(item) == parse_real(newer.neutral)) continue;
    throw bad_value(attribute, fmt::format("this is newer GEOS, and flow3d does not support {}",
                                           newer.feature));
  }
  attribute.read = true;
}

void check_attributes(const Element& element, const GeosElement& known) {
  const std::vector<std::string> inert = split(known.inert_attributes);
  std::vector<std::string> valid = split(known.attributes);
  valid.insert(valid.end(), inert.begin(), inert.end());

  for (const Attribute& attribute : element.attributes) {
    attribute.read = is_schema_hint(attribute) || contains(inert, attribute.name);
    if (attribute.read || contains(valid, attribute.name)) continue;
    if (const NewerAttribute* newer = find_newer_attribute(known.tag, attribute.name)) {
      check_newer(attribute, *newer);
      continue;
    }
    const std::string_view advice = advice_for_older(known.tag, attribute.name);
    throw bad_value(attribute, advice.empty()
                                   ? fmt::format("<{}> has no such attribute; {}", element.tag,
                                                 suggest(attribute.name, valid))
                                   : fmt::format("this is an older GEOS's spelling; {}", advice));
  }
}

/// Valid GEOS that flow3d does not support.
struct Lacking {
  const Element* element;
  bool is_newer;
};

/// Keeps the first element with each tag that flow3d lacks.
void check_element(const Element& element, const GeosElement& known,
                   std::vector<Lacking>& lacking) {
  check_attributes(element, known);
  const std::vector<std::string> valid = split(known.children);
  for (const Element& child : element.children) {
    const bool is_newer = !contains(valid, child.tag) && is_newer_child(known.tag, child.tag);
    if (!contains(valid, child.tag) && !is_newer) {
      const std::string_view advice = advice_for_older(known.tag, child.tag);
      throw bad_input(child.where, advice.empty()
                                       ? fmt::format("<{}> cannot hold <{}>; {}", element.tag,
                                                     excerpt(child.tag), suggest(child.tag, valid))
                                       : fmt::format("<{}> in <{}> is an older GEOS's spelling; {}",
                                                     child.tag, element.tag, advice));
    }
    if (is_passed_over(child.tag)) continue;
    const auto same_tag = [&](const Lacking& other) { return other.element->tag == child.tag; };
    if (const GeosElement* entry = find_geos_element(element.tag, child.tag)) {
      check_element(child, *entry, lacking);
    } else if (std::none_of(lacking.begin(), lacking.end(), same_tag)) {
      lacking.push_back({&child, is_newer});
    }
  }
}

}  // namespace

void check_vocabulary(const Element& root) {
  if (root.tag != "Problem") {
    throw bad_input(root.where,
                    fmt::format("the root is <{}>, and a deck's is <Problem>", excerpt(root.tag)));
  }
  std::vector<Lacking> lacking;
  check_element(root, *find_geos_element("", root.tag), lacking);
  if (lacking.empty()) return;

  std::string message = "this is valid GEOS, but flow3d does not support";
  for (const auto& [element, is_newer] : lacking) {
    message += fmt::format("\n  <{}> ({}){}", element->tag, to_string(element->where),
                           is_newer ? ", which is newer GEOS" : "");
  }
  throw bad_input(lacking.front().element->where, message);
}

void check_all_read(const Element& root) {
  if (is_passed_over(root.tag)) return;
  for (const Attribute& attribute : root.attributes) {
    if (!attribute.read) throw unsupported(attribute, fmt::format("it on <{}>", root.tag));
  }
  for (const Element& child : root.children) check_all_read(child);
}

}  // namespace flow3d::deck
