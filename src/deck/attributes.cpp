#include "deck/attributes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <cctype>
#include <map>

namespace flow3d::deck {
namespace {

constexpr std::size_t longest_name = 200;  // With a suffix, still a valid file name.

void check(const Attribute& attribute, Rule rule, double value) {
  if (!rule.holds(value)) {
    throw bad_value(attribute, fmt::format("{} must be {}", value, rule.demand));
  }
}

}  // namespace

const Attribute* find(const Element& element, std::string_view name) {
  for (const Attribute& attribute : element.attributes) {
    if (attribute.name != name) continue;
    attribute.read = true;
    return &attribute;
  }
  return nullptr;
}

const Attribute& require(const Element& element, std::string_view name) {
  if (const Attribute* attribute = find(element, name)) return *attribute;
  throw bad_input(element.where, fmt::format("<{}> needs the attribute '{}'", element.tag, name));
}

Error bad_value(const Attribute& attribute, const std::string& problem) {
  return bad_input(attribute.where, fmt::format("{}=\"{}\": {}", excerpt(attribute.name),
                                                excerpt(attribute.value), problem));
}

Error unsupported(const Attribute& attribute, const std::string& what) {
  return bad_value(attribute,
                   fmt::format("this is valid GEOS, but flow3d does not support {}", what));
}

int look_up(const Attribute& attribute, const std::string& name, std::string_view kind,
            const std::vector<std::string>& names) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found != names.end()) return static_cast<int>(found - names.begin());
  throw bad_value(
      attribute, fmt::format("there is no {} '{}'; {}", kind, excerpt(name), suggest(name, names)));
}

int look_up(const Attribute& attribute, std::string_view kind, const Elements& siblings) {
  return look_up(attribute, value_of<std::string>(attribute), kind, names_of(siblings));
}

std::vector<int> matches(const Attribute& attribute, const std::string& pattern,
                         std::string_view kind, const std::vector<std::string>& names) {
  std::vector<int> found;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (fnmatch(pattern.c_str(), names[i].c_str(), 0) == 0) found.push_back(static_cast<int>(i));
  }
  if (found.empty()) found.push_back(look_up(attribute, pattern, kind, names));
  return found;
}

void parse(const Attribute& attribute, std::string_view text, Rule rule, double& value) {
  const std::optional<double> number = parse_real(text);
  if (!number) {
    throw bad_value(attribute, fmt::format("'{}' is not a finite number, such as 20 or 1.5e-13",
                                           excerpt(text)));
  }
  value = *number;
  check(attribute, rule, value);
}

void parse(const Attribute& attribute, std::string_view text, Rule rule, int& value) {
  const std::optional<int> number = parse_integer(text);
  if (!number) {
    throw bad_value(
        attribute,
        fmt::format("'{}' is not a whole number below 2^31, written in digits", excerpt(text)));
  }
  value = *number;
  check(attribute, rule, value);
}

void parse(const Attribute& attribute, std::string_view text, Rule /*rule*/, bool& value) {
  if (text != "0" && text != "1") throw bad_value(attribute, "a flag is 0 or 1");
  value = text == "1";
}

void parse(const Attribute& /*attribute*/, std::string_view text, Rule /*rule*/,
           std::string& value) {
  value = text;
}

void parse(const Attribute& attribute, std::string_view text, Rule rule, Vec3& value) {
  std::vector<double> numbers;
  parse(attribute, text, rule, numbers);
  if (numbers.size() != 3) {
    throw bad_value(attribute,
                    fmt::format("there are {} numbers; give 3, as {{ x, y, z }}", numbers.size()));
  }
  value = {numbers[0], numbers[1], numbers[2]};
}

std::vector<std::string_view> list_items(const Attribute& attribute, std::string_view text) {
  if (text.size() < 2 || text.front() != '{' || text.back() != '}') {
    throw bad_value(attribute, "this must be a list in braces, such as { a, b }");
  }
  text = trim(text.substr(1, text.size() - 2));
  std::vector<std::string_view> items;
  for (std::size_t begin = 0; !text.empty() && begin <= text.size();) {
    const std::size_t first = std::min(text.find_first_not_of(blanks, begin), text.size() - 1);
    const std::size_t after = text[first] == '{' ? text.find('}', first) : begin;
    const std::size_t end = std::min(text.find(',', after), text.size());
    items.push_back(trim(text.substr(begin, end - begin)));
    if (items.back().empty()) {
      throw bad_value(attribute,
                      fmt::format("item {} is empty; remove the stray comma", items.size()));
    }
    begin = end + 1;
  }
  return items;
}

std::string to_text(double value) { return fmt::to_string(value); }

std::string to_text(const Vec3& value) {
  return fmt::format("{{ {} }}", fmt::join(value.values, ", "));
}

int choice(const Element& element, std::string_view name, std::string_view words, int usual) {
  const std::vector<std::string> options = split(words);
  std::string word = options[usual];
  read(element, name, word);
  return word == options[usual] ? usual : look_up(require(element, name), word, "option", options);
}

void check_name(const Attribute& attribute, const std::string& name) {
  const auto allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_';
  };
  if (name.find_first_not_of('.') == std::string::npos || name.size() > longest_name ||
      !std::all_of(name.begin(), name.end(), allowed)) {
    throw bad_value(attribute, fmt::format("'{}' is not a name: use 1 to {} letters, digits, '.', "
                                           "'-' and '_', and not dots alone",
                                           excerpt(name), longest_name));
  }
}

std::vector<std::string> names_of(const Elements& siblings) {
  std::vector<std::string> names;
  std::map<std::string, const Attribute*> first_use;
  for (const Element* sibling : siblings) {
    const Attribute& attribute = require(*sibling, "name");
    names.push_back(value_of<std::string>(attribute));
    check_name(attribute, names.back());
    if (const auto [first, fresh] = first_use.emplace(names.back(), &attribute); !fresh) {
      throw bad_value(attribute, fmt::format("this name is already used at {}; rename one",
                                             to_string(first->second->where)));
    }
  }
  return names;
}

}  // namespace flow3d::deck
