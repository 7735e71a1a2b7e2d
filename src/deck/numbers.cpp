#include "deck/numbers.hpp"

#include <fmt/format.h>

#include "core/files.hpp"
#include "core/text.hpp"

namespace flow3d {

constexpr std::uintmax_t max_bytes = std::uintmax_t{8} << 30U;

std::vector<double> read_numbers(const std::filesystem::path& path) {
  return parse_numbers(read_file(path, max_bytes), path);
}

std::vector<double> read_coordinates(const std::filesystem::path& path) {
  const std::string text = read_file(path, max_bytes);
  const std::vector<std::string> words = split(text);
  const auto has_inner_comma = [](const std::string& word) {
    return word.find(',', 1) < word.size() - 1;
  };
  const auto may_be_one_number = [](const std::string& word) {
    return std::count(word.begin(), word.end(), ',') <= 1 && !contains(word, '.');
  };
  const auto first = std::find_if(words.begin(), words.end(), has_inner_comma);
  if (words.size() > 1 && first != words.end() &&
      std::all_of(words.begin(), words.end(), may_be_one_number)) {
    throw bad_input(fmt::format(
        "in {}, the comma in '{}' may be a decimal mark; write a point, or put a blank after it",
        path.string(), excerpt(*first)));
  }
  return parse_numbers(text, path);
}

std::vector<double> parse_numbers(std::string_view text, const std::filesystem::path& path) {
  constexpr std::string_view separators = " \t\r\n,";
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.substr(0, byte_order_mark.size()) == byte_order_mark) {
    text.remove_prefix(byte_order_mark.size());
  }

  std::vector<double> numbers;
  std::size_t begin = text.find_first_not_of(separators);
  while (begin != std::string_view::npos) {
    const std::size_t end = text.find_first_of(separators, begin);
    const std::string_view word = text.substr(begin, end - begin);
    const std::optional<double> number = parse_real(word);
    if (!number) {
      const int line = 1 + static_cast<int>(std::count(text.begin(), text.begin() + begin, '\n'));
      throw bad_input({path.string(), line},
                      fmt::format("'{}' is not a finite number; a table's file holds only numbers "
                                  "such as 1.5e-13, separated by blanks or commas, saved as ASCII "
                                  "or UTF-8",
                                  excerpt(word)));
    }
    numbers.push_back(*number);
    begin = text.find_first_not_of(separators, end);
  }
  return numbers;
}

}  // namespace flow3d
