#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <cmath>
#include <set>

#include "core/log.hpp"
#include "deck/attributes.hpp"
#include "deck/readers.hpp"

namespace flow3d::deck {
namespace {

constexpr std::size_t max_expanded_bytes = 4U << 20U;  ///< For all expansions together.
constexpr std::size_t max_nesting = 64;
constexpr auto npos = std::string::npos;

/// These attributes hold shell patterns, in which brackets are character classes and not units.
bool is_pattern(const Attribute& attribute) {
  return attribute.name == "cellBlocks" || attribute.name == "objectPath";
}

bool needs_work(const Attribute& attribute) {
  return attribute.value.find_first_of(is_pattern(attribute) ? "$`" : "$`[") != npos;
}

bool is_literal(const Element& element) {
  return element.tag == "Parameters" || element.tag == "Benchmarks";
}

bool needs_work(const Element& element) {
  const auto any_in = [](const auto& all) {
    return std::any_of(all.begin(), all.end(), [](const auto& each) { return needs_work(each); });
  };
  return !is_literal(element) && (any_in(element.attributes) || any_in(element.children));
}

/// Siblings from different files become one if they are blocks with one tag, or share a tag and a
/// name. Included ones come later, and their attributes win.
void merge_children(Element& parent, bool are_blocks) {
  std::vector<Element> merged;
  std::map<std::pair<std::string, std::string>, std::size_t> place_of;
  for (Element& child : parent.children) {
    const Attribute* name = find(child, "name");
    const auto place =
        place_of.emplace(std::pair(child.tag, name ? name->value : ""), merged.size());
    if (place.second || !(are_blocks || name) ||
        merged[place.first->second].where.file == child.where.file) {
      merged.push_back(std::move(child));
      continue;
    }
    Element& first = merged[place.first->second];
    for (Attribute& attribute : first.attributes) {
      if (!find(child, attribute.name)) child.attributes.push_back(std::move(attribute));
    }
    first.attributes = std::move(child.attributes);
    std::move(child.children.begin(), child.children.end(), std::back_inserter(first.children));
  }
  parent.children = std::move(merged);
  for (Element& child : parent.children) merge_children(child, false);
}

class Expander {
 public:
  explicit Expander(Parameters values) : values_(std::move(values)) {}

  /// Replaces $n$, $n, $:n and $:n$.
  std::string expand(const std::string& text) {
    const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    std::string result;
    std::size_t at = 0;
    for (std::size_t dollar = 0; (dollar = text.find('$', at)) != npos;) {
      result.append(text, at, dollar - at);
      const std::size_t begin = dollar + (text[dollar + 1] == ':' ? 2 : 1);
      for (at = begin; in_name(text[at]);) ++at;
      result += expansion_of(text.substr(begin, at - begin));
      at += text[at] == '$' ? 1 : 0;
    }
    return result.append(text, at);
  }

  bool has_used(const std::string& name) const { return used_.count(name) > 0; }

 private:
  std::string expansion_of(const std::string& name) {
    const auto found = values_.find(name);
    if (found == values_.end()) {
      throw bad_input(fmt::format("there is no parameter '{}', in <Parameters> or from -p; {}",
                                  excerpt(name), suggest(name, keys_of(values_))));
    }
    if (contains(open_, name)) {
      throw bad_input(fmt::format("the parameter '{}' is defined by itself: {}, {}", name,
                                  fmt::join(open_, ", "), name));
    }
    bytes_ += found->second.size() + 1;
    if (bytes_ > max_expanded_bytes || open_.size() == max_nesting) {
      throw bad_input(fmt::format("the parameters expand to over {} bytes, or nest over {} deep",
                                  max_expanded_bytes, max_nesting));
    }
    used_.insert(name);
    open_.push_back(name);
    std::string text = expand(found->second);
    open_.pop_back();
    return text;
  }

  Parameters values_;
  std::vector<std::string> open_;
  std::set<std::string> used_;
  std::size_t bytes_ = 0;
};

/// To 7 digits, as the preprocessor rounds. A whole number is written as one.
std::string rounded(double value) {
  if (!std::isfinite(value)) throw bad_input("the result is not a finite number");
  return fmt::to_string(parse_real(fmt::format("{:.6e}", value)).value_or(value));
}

/// Removes the number, without its sign, with which the text ends.
double take_last_number(std::string& text) {
  text.erase(text.find_last_not_of(blanks) + 1);
  std::size_t begin = text.find_last_not_of("0123456789.eE") + 1;
  if (begin >= 2 && contains(std::string_view("+-"), text[begin - 1]) &&
      std::tolower(text[begin - 2]) == 'e') {
    begin = text.find_last_not_of("0123456789.eE", begin - 2) + 1;
  }
  const std::optional<double> number = parse_real(text.substr(begin));
  if (!number) throw bad_input("a unit must follow a number, as in 5 [MPa]");
  text.erase(begin);
  return *number;
}

/// Replaces each stretch between the marks by value_of(what it holds, the text so far).
template <class Evaluate>
std::string replace_between(char open, char close, const std::string& text, Evaluate value_of) {
  std::string result;
  std::size_t at = 0;
  for (std::size_t begin = 0; (begin = text.find(open, at)) != npos;) {
    result.append(text, at, begin - at);
    const std::size_t end = text.find(close, begin + 1);
    if (end == npos) throw bad_input(fmt::format("a {} has no closing {}", open, close));
    const double value = value_of(text.substr(begin + 1, end - begin - 1), result);
    result += rounded(value);
    at = end + 1;
  }
  return result.append(text, at);
}

double quantity(const std::string& unit, std::string& before) {
  return take_last_number(before) * evaluate_arithmetic(unit, unit_in_si);
}

double arithmetic(const std::string& expression, std::string& /*before*/) {
  return evaluate_arithmetic(expression, [](const std::string& word) -> double {
    throw bad_input(
        fmt::format("'{0}' is not a number; a parameter is written ${0}$", excerpt(word)));
  });
}

void rewrite(Element& element, Expander& parameters) {
  if (is_literal(element)) return;
  for (Attribute& attribute : element.attributes) {
    if (!needs_work(attribute)) continue;
    try {
      std::string text = parameters.expand(attribute.value);
      if (!is_pattern(attribute)) text = replace_between('[', ']', text, quantity);
      attribute.value = replace_between('`', '`', text, arithmetic);
    } catch (const Error& error) {
      throw bad_value(attribute, error.what());
    }
  }
  for (Element& child : element.children) rewrite(child, parameters);
}

}  // namespace

void preprocess(Element& root, const Parameters& overrides) {
  if (overrides.empty() && !needs_work(root)) return;
  merge_children(root, true);

  Parameters values = overrides;
  const Elements defined = members(root, "Parameters");
  const std::vector<std::string> names = names_of(defined);
  for (std::size_t k = 0; k < names.size(); ++k) {
    values.emplace(names[k], require(*defined[k], "value").value);
  }
  Expander parameters(values);
  rewrite(root, parameters);

  for (const auto& [name, value] : overrides) {
    if (parameters.has_used(name)) continue;
    if (contains(names, name)) {
      warn("-p {0} has no effect, since the deck never uses ${0}$", excerpt(name));
      continue;
    }
    throw bad_input(fmt::format("-p {} {}: {} has no such parameter; {}", excerpt(name),
                                excerpt(value), root.where.file, suggest(name, names)));
  }
}

}  // namespace flow3d::deck
