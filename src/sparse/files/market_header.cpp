#include "sparse/files/market_header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"

namespace flow3d::matrix_files {
namespace {

/// Above it, a double would round a row's number or a count.
constexpr double largest_size = 1e15;

void read_banner(const Text& text, std::string_view line, Header& header) {
  const Location where = text.locate(line);
  const std::string whole = excerpt(line);
  while (starts_with(line, "%") || starts_with(line, " ")) line.remove_prefix(1);
  if (!starts_with(whole, "%") || lower_case(excerpt(take_word(line))) != "matrixmarket") {
    throw bad_input(where, fmt::format("'{}' is no banner; the file must begin with one, such as "
                                       "'%%MatrixMarket matrix coordinate real general'",
                                       whole));
  }
  const auto take_one_of = [&](const char* what, std::string_view valid) {
    std::string word = lower_case(excerpt(take_word(line)));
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
  Header header;
  header.body = text.all();
  std::string_view banner = header.body.substr(0, 0);
  while (banner.empty() && !header.body.empty()) banner = text.take_line(header.body);
  read_banner(text, banner, header);

  while (header.sizes.empty() || header.sizes.front() == '%') {
    if (header.body.empty()) {
      throw bad_input(text.locate(header.body), "the file ends before its line of sizes");
    }
    header.sizes = text.take_line(header.body);
    if (header.coordinate) read_amgx_line(header.sizes.substr(0, 1000), header.amgx);
  }
  read_sizes(text, header);
  if (!header.amgx.has_appendix()) return header;

  header.appendix = header.body;
  for (GlobalIndex k = 0; k < header.listed && !header.appendix.empty(); ++k)
    text.take_data_line(header.appendix);
  header.body.remove_suffix(header.appendix.size());
  return header;
}

}  // namespace flow3d::matrix_files
