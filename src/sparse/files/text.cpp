#include "sparse/files/text.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "core/text.hpp"

namespace flow3d::matrix_files {
namespace {

constexpr std::size_t longest_number = 1000;

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

void skip_blanks(std::string_view& line) {
  while (!line.empty() && is_blank(line.front())) line.remove_prefix(1);
}

/// Removes a number as C spells it. If the line starts with another word, that stays.
template <class Number>
bool take_plain(std::string_view& line, Number& number) {
  const char* last = line.data() + line.size();
  const auto [end, error] = std::from_chars(line.data(), last, number);
  if (error != std::errc() || (end != last && !is_blank(*end)) || !std::isfinite(number))
    return false;
  line.remove_prefix(end - line.data());
  skip_blanks(line);
  return true;
}

/// Fortran may write 1.5D+03, or 1.5-300 if the exponent is long. One too small for a double is 0.
std::optional<double> parse_fortran(std::string word) {
  const std::size_t mark = word.find_first_of("DdQqEe+-", 1);
  if (mark == std::string::npos) return parse_real(word);
  const bool has_letter = word[mark] != '+' && word[mark] != '-';
  if (!has_letter && word.find('.') > mark) return std::nullopt;
  word.replace(mark, has_letter ? 1 : 0, "e");
  if (const std::optional<double> value = parse_real(word)) return value;
  const bool underflows = parse_integer(word.substr(mark + 1)).value_or(0) < -300;
  return underflows && parse_real(word.substr(0, mark)) ? std::optional(0.0) : std::nullopt;
}

}  // namespace

std::string_view take_word(std::string_view& line) {
  const auto* const end = std::find_if(line.begin(), line.end(), is_blank);
  const std::string_view word = line.substr(0, end - line.begin());
  line.remove_prefix(word.size());
  skip_blanks(line);
  return word;
}

Text::Text(FileBytes file) : file_(std::move(file)), text_(file_.bytes) {
  if (starts_with(text_, "\xEF\xBB\xBF")) text_.remove_prefix(3);
  const std::string_view opening = text_.substr(0, 1 << 16);
  if (!contains(opening, '\n')) line_end_ = '\r';
}

std::string_view Text::take_line(std::string_view& rest) const {
  std::string_view line = rest.substr(0, rest.find(line_end_));
  rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  skip_blanks(line);
  return line;
}

std::string_view Text::take_data_line(std::string_view& rest) const {
  while (!rest.empty()) {
    const std::string_view line = take_line(rest);
    if (!line.empty() && line.front() != '%') return line;
  }
  return rest;
}

std::string_view Text::share(std::string_view body, int rank, int ranks) const {
  const auto start_of = [&](int r) {
    if (r == 0) return std::size_t{0};
    const std::size_t end = r < ranks ? body.find(line_end_, body.size() / ranks * r) : body.size();
    return end < body.size() ? end + 1 : body.size();
  };
  return body.substr(start_of(rank), start_of(rank + 1) - start_of(rank));
}

Location Text::locate(std::string_view place) const {
  return {file_.name, 1 + static_cast<int>(std::count(text_.data(), place.data(), line_end_))};
}

std::string Text::warning_about_end() const {
  if (text_.empty() || contains(blanks, text_.back())) return "";
  return to_string(locate(text_.substr(text_.size()))) +
         ": the last line has no end; if the file was cut short, its last number is wrong";
}

Error Text::not_a_number(std::string_view word, const char* what) const {
  if (word.empty()) {
    const bool last = word.data() == text_.data() + text_.size();
    return bad_input(locate(word), fmt::format("the line ends before its {}{}", what,
                                               last ? "; the file seems cut short" : ""));
  }
  const bool punctuated = word.find_first_of(",;") != std::string_view::npos;
  return bad_input(
      locate(word),
      fmt::format("'{}' is no {}; {}", excerpt(word), what,
                  punctuated ? "separate numbers by blanks, and write decimals with a point"
                  : what == std::string_view("value") ? "give a finite number"
                                                      : "give a whole number"));
}

GlobalIndex Text::take_integer(std::string_view& line, const char* what) const {
  if (GlobalIndex number = 0; take_plain(line, number)) return number;
  // MATLAB saves indices as it does values.
  const std::string_view word = take_word(line);
  const std::optional<double> real = parse_real(word);
  if (!real || *real != std::floor(*real) || std::abs(*real) > 1e15) throw not_a_number(word, what);
  return static_cast<GlobalIndex>(*real);
}

double Text::take_value(std::string_view& line) const {
  if (double value = 0; take_plain(line, value)) return value;
  const std::string_view word = take_word(line);
  if (word.empty() || word.size() > longest_number) throw not_a_number(word, "value");
  std::string spelt(word);
  if (contains(std::string_view("DdEe"), word.back())) spelt += take_word(line);  // As in 1.5E 03.
  const std::optional<double> value = parse_fortran(std::move(spelt));
  if (!value) throw not_a_number(word, "value");
  return *value;
}

}  // namespace flow3d::matrix_files
