#include "core/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <numeric>

namespace flow3d {
namespace {

constexpr std::size_t longest_excerpt = 80;
constexpr std::size_t longest_list = 12;

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  Number value{};
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc() || end != last || !std::isfinite(value)) return std::nullopt;
  return value;
}

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

/// Levenshtein's distance, blind to letter case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced = diagonal + (same_letter(letter, b[j]) ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, row[j + 1] + 1});
    }
  }
  return row.back();
}

/// A slip changes few letters of a name, or else shortens or lengthens it.
bool is_near(std::string_view a, std::string_view b, std::size_t distance) {
  if (a.size() > b.size()) std::swap(a, b);
  const std::size_t slips = a.size() < 3   ? 0
                            : a.size() < 5 ? 1
                                           : std::max<std::size_t>(a.size() / 4, 2);
  const bool is_part = a.size() >= 3 && lower_case(b).find(lower_case(a)) != std::string::npos;
  return distance <= slips || (is_part && 3 * a.size() >= b.size());
}

}  // namespace

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string upper_case(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return upper;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  std::size_t begin = text.find_first_not_of(separators);
  while (begin != std::string_view::npos) {
    const std::size_t end = text.find_first_of(separators, begin);
    pieces.emplace_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::optional<double> parse_real(std::string_view text) { return parse_number<double>(text); }

std::optional<int> parse_integer(std::string_view text) { return parse_number<int>(text); }

int number_in_environment(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? parse_integer(text).value_or(0) : 0;
}

std::string excerpt(std::string_view text) {
  std::string shown(text.substr(0, longest_excerpt));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  return text.size() > longest_excerpt ? shown + "..." : shown;
}

std::string suggest(std::string_view name, const std::vector<std::string>& valid) {
  if (valid.empty()) return "there is none to choose from";
  if (valid.size() == 1) return fmt::format("the only valid name is '{}'", valid.front());

  name = name.substr(0, longest_excerpt);
  const auto distance = [&](std::string_view other) {
    return edit_distance(name, other.substr(0, longest_excerpt));
  };
  const std::string* nearest = nullptr;
  for (const std::string& other : valid) {
    if (is_near(name, other, distance(other)) && (!nearest || distance(other) < distance(*nearest)))
      nearest = &other;
  }
  const bool are_few = valid.size() <= longest_list;
  if (nearest != nullptr) {
    return fmt::format("the nearest valid name is '{}'{}", *nearest,
                       are_few ? fmt::format(" (of {})", fmt::join(valid, ", ")) : "");
  }
  if (are_few) return fmt::format("the valid names are {}", fmt::join(valid, ", "));
  return fmt::format("none of the {} valid names is near it", valid.size());
}

}  // namespace flow3d
