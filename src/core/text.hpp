#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace flow3d {

inline constexpr std::string_view blanks = " \t\r\n";

std::string_view trim(std::string_view text);

inline bool starts_with(std::string_view text, std::string_view beginning) {
  return text.substr(0, beginning.size()) == beginning;
}

/// Of ASCII letters.
std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

/// The pieces of the text between any of the separators. Empty pieces are left out.
std::vector<std::string> split(std::string_view text, std::string_view separators = blanks);

/// The number that the whole text spells, in any locale. Infinities and NaN are not numbers.
std::optional<double> parse_real(std::string_view text);
std::optional<int> parse_integer(std::string_view text);

/// 0 if the variable is not set, or holds no integer.
int number_in_environment(const char* variable);

/// A user's text as a message shows it: on one line, and cut short if it is long.
std::string excerpt(std::string_view text);

/// Ends a message about a wrong name: the nearest valid one if it is near, and all if they are few.
std::string suggest(std::string_view name, const std::vector<std::string>& valid);

template <class Map>
std::vector<std::string> keys_of(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

template <class Range, class Value>
bool contains(const Range& range, const Value& value) {
  return std::find(range.begin(), range.end(), value) != range.end();
}

}  // namespace flow3d
