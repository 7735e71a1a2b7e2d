#pragma once

// From the text of attributes to checked values.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/text.hpp"
#include "core/vec3.hpp"
#include "deck/element.hpp"

namespace flow3d::deck {

/// Null if the element lacks the attribute. Otherwise the attribute now counts as read.
const Attribute* find(const Element& element, std::string_view name);
const Attribute& require(const Element& element, std::string_view name);

/// `file:line: name="value": problem`
Error bad_value(const Attribute& attribute, const std::string& problem);
Error unsupported(const Attribute& attribute, const std::string& what);

/// The index of `name`, which the attribute mentions, among the names of that kind of thing.
int look_up(const Attribute& attribute, const std::string& name, std::string_view kind,
            const std::vector<std::string>& names);

/// The same for a shell pattern, which must match at least one name.
std::vector<int> matches(const Attribute& attribute, const std::string& pattern,
                         std::string_view kind, const std::vector<std::string>& names);

/// A condition on numbers.
struct Rule {
  bool (*holds)(double);
  const char* demand;
};
inline constexpr Rule any{[](double) { return true; }, ""};
inline constexpr Rule positive{[](double x) { return x > 0; }, "positive"};
inline constexpr Rule non_negative{[](double x) { return x >= 0; }, "zero or positive"};
inline constexpr Rule fraction{[](double x) { return 0 < x && x < 1; }, "between 0 and 1"};

void parse(const Attribute& attribute, std::string_view text, Rule rule, double& value);
void parse(const Attribute& attribute, std::string_view text, Rule rule, int& value);
void parse(const Attribute& attribute, std::string_view text, Rule rule, bool& value);
void parse(const Attribute& attribute, std::string_view text, Rule rule, std::string& value);
void parse(const Attribute& attribute, std::string_view text, Rule rule, Vec3& value);

/// The items of `{ a, b }`, which may be lists themselves.
std::vector<std::string_view> list_items(const Attribute& attribute, std::string_view text);

template <class T>
void parse(const Attribute& attribute, std::string_view text, Rule rule, std::vector<T>& values) {
  values.clear();
  for (const std::string_view item : list_items(attribute, text)) {
    parse(attribute, item, rule, values.emplace_back());
  }
}

template <class T>
void parse(const Attribute& attribute, std::string_view text, Rule rule, std::optional<T>& value) {
  parse(attribute, text, rule, value.emplace());
}

template <class T>
T value_of(const Attribute& attribute, Rule rule = any) {
  T value{};
  parse(attribute, trim(attribute.value), rule, value);
  return value;
}

/// A required attribute.
template <class T>
T get(const Element& element, std::string_view name, Rule rule = any) {
  return value_of<T>(require(element, name), rule);
}

/// Formats a value as it would be written in a deck.
std::string to_text(double value);
std::string to_text(const Vec3& value);
inline std::string to_text(const std::string& value) { return value; }

template <class T>
std::string to_text(const std::optional<T>& value) {
  return value ? to_text(*value) : "";
}

/// An optional attribute. Without it, `value` keeps its default.
template <class T>
void read(const Element& element, std::string_view name, T& value, Rule rule = any) {
  if (const Attribute* attribute = find(element, name)) {
    value = value_of<T>(*attribute, rule);
  } else {
    element.defaults.emplace(name, to_text(value));
  }
}

/// An optional list of names.
inline std::vector<std::string> names_in(const Element& element, std::string_view name) {
  const Attribute* list = find(element, name);
  return list ? value_of<std::vector<std::string>>(*list) : std::vector<std::string>();
}

/// The index of the attribute's value among the blank-separated words, or `usual` if it is absent.
int choice(const Element& element, std::string_view name, std::string_view words, int usual = 0);

/// The same, for an enumeration whose members are in the order of the words.
template <class Enum>
void read_choice(const Element& element, std::string_view name, std::string_view words,
                 Enum& value) {
  value = Enum(choice(element, name, words, static_cast<int>(value)));
}

/// Throws if the attribute has any value but `supported`. `what` names the missing feature.
template <class T>
void support_only(const Element& element, std::string_view name, const T& supported,
                  const std::string& what) {
  T value = supported;
  read(element, name, value);
  if (value != supported) throw unsupported(require(element, name), what);
}

/// GEOS's names hold only letters, digits and `.-_`, which makes them safe in paths and in XML.
void check_name(const Attribute& attribute, const std::string& name);

/// The elements' `name` attributes, which must all differ.
std::vector<std::string> names_of(const Elements& siblings);

/// The index of the sibling that the attribute names.
int look_up(const Attribute& attribute, std::string_view kind, const Elements& siblings);

}  // namespace flow3d::deck
