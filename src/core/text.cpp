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

}  // namespace

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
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

  const auto distance = [&](std::string_view other) {
    return edit_distance(name.substr(0, longest_excerpt), other.substr(0, longest_excerpt));
  };
  const auto nearest = std::min_element(
      valid.begin(), valid.end(), [&](auto& a, auto& b) { return distance(a) < distance(b); });
  std::string advice = fmt::format("the nearest valid name is '{}'", *nearest);
  if (valid.size() <= longest_list) advice += fmt::format(" (of {})", fmt::join(valid, ", "));
  return advice;
}

}  // namespace flow3d
