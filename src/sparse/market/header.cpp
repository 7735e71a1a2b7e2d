#include "sparse/market/header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>

#include "core/text.hpp"

namespace flow3d::market {
namespace {

/// Above it, a double would round a row's number or a count.
constexpr double largest_size = 1e15;

void refuse_other_formats(const Text& text) {
  for (const auto& [mark, advice] :
       {std::pair{"\x1F\x8B", "is compressed; unpack it with gunzip, or tar if it is an archive"},
        {"BZh", "is compressed; unpack it with bunzip2"},
        {"\xFD\x37zXZ", "is compressed; unpack it with unxz"},
        {"\xFF\xFE", "is in UTF-16; save it as ASCII or UTF-8"},
        {"\xFE\xFF", "is in UTF-16; save it as ASCII or UTF-8"}}) {
    if (!starts_with(text.all(), mark)) continue;
    throw bad_input(text.locate(text.all()), fmt::format("the file {}", advice));
  }
}

std::string take_lower_case(std::string_view& line) {
  std::string word = excerpt(take_word(line));
  for (char& letter : word)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return word;
}

void read_banner(const Text& text, std::string_view line, Header& header) {
  const Location where = text.locate(line);
  const std::string whole = excerpt(line);
  while (starts_with(line, "%") || starts_with(line, " ")) line.remove_prefix(1);
  if (!starts_with(whole, "%") || take_lower_case(line) != "matrixmarket") {
    throw bad_input(where, fmt::format("'{}' is no banner; the file must begin with one, such as "
                                       "'%%MatrixMarket matrix coordinate real general'",
                                       whole));
  }
  const auto take_one_of = [&](const char* what, std::string_view valid) {
    std::string word = take_lower_case(line);
    if (contains(split(valid), word)) return word;
    throw bad_input(where, word == "complex"
                               ? "the values are complex, and flow3d solves only real systems"
                               : fmt::format("the banner's {} is '{}'; give one of {}", what, word,
                                             fmt::join(split(valid), ", ")));
  };
  header.has_columns = take_one_of("object", "matrix vector") == "matrix";
  header.coordinate = take_one_of("format", "coordinate array") == "coordinate";
  const std::string numbers = "real double integer unsigned-integer";
  header.has_values =
      take_one_of("field", header.coordinate ? numbers + " pattern" : numbers) != "pattern";
  const std::string symmetry =
      take_one_of("symmetry", "general symmetric skew-symmetric hermitian");
  if (symmetry != "general") {
    header.symmetry = symmetry == "skew-symmetric" ? Symmetry::skew : Symmetry::symmetric;
  }
}

void read_sizes(const Text& text, Header& header) {
  std::string_view line = header.sizes;
  const auto refuse = [&](const std::string& reason) {
    return bad_input(text.locate(header.sizes),
                     fmt::format("the sizes '{}' {}", excerpt(trim(header.sizes)), reason));
  };
  header.rows = text.take_integer(line, "count of rows");
  if (header.has_columns) header.columns = text.take_integer(line, "count of columns");
  if (header.coordinate) header.listed = text.take_integer(line, "count of entries");
  if (!line.empty() && line.front() != '%') {
    throw refuse(fmt::format("have a number too many for the banner's format, {}",
                             header.coordinate ? "coordinate" : "array"));
  }
  if (header.rows < 1 || header.columns < 1 || header.listed < 0) throw refuse("must be positive");
  if (header.symmetry != Symmetry::general && header.rows != header.columns) {
    throw refuse("are not square, as the banner's symmetry needs; change that to general");
  }

  const GlobalIndex n = header.rows;
  const double positions = static_cast<double>(n) * static_cast<double>(header.columns);
  if (header.coordinate) return;
  if (positions > largest_size) throw refuse("are too large for an array");
  header.listed = header.symmetry == Symmetry::general     ? n * header.columns
                  : header.symmetry == Symmetry::symmetric ? n * (n + 1) / 2
                                                           : n * (n - 1) / 2;
}

}  // namespace

Header read_header(const Text& text) {
  refuse_other_formats(text);
  Header header;
  header.body = text.all();
  std::string_view banner = header.body.substr(0, 0);
  while (banner.empty() && !header.body.empty()) banner = text.take_line(header.body);
  read_banner(text, banner, header);

  header.sizes = text.take_data_line(header.body);
  if (header.sizes.empty()) {
    throw bad_input(text.locate(header.body), "the file ends before its line of sizes");
  }
  read_sizes(text, header);
  return header;
}

}  // namespace flow3d::market
