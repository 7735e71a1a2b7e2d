// Reads a <TableFunction>, and the files of numbers that it may name.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "deck/numbers.hpp"
#include "deck/readers.hpp"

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

namespace flow3d::deck {

// <TableFunction>

namespace {

std::vector<double> read_named_file(const Attribute& mention, const std::string& name,
                                    decltype(read_numbers) read) {
  try {
    return read(resolve(mention.where, name));
  } catch (const Error& error) {
    throw bad_value(mention, error.what());
  }
}

void check_axis(const Attribute& source, const std::vector<double>& axis, std::size_t number) {
  if (axis.empty()) throw bad_value(source, fmt::format("axis {} has no coordinates", number));
  const auto fault = std::adjacent_find(axis.begin(), axis.end(), std::greater_equal<>());
  if (fault != axis.end()) {
    throw bad_value(source, fmt::format("axis {} must increase, but {} is followed by {}", number,
                                        fault[0], fault[1]));
  }
}

}  // namespace

Table read_table(const Element& element) {
  // GEOS's tools spell out the defaults of the pair that is not used.
  const auto is_given = [&](const char* name, const std::vector<std::string>& usual) {
    const Attribute* attribute = find(element, name);
    return attribute != nullptr && split(attribute->value, "{} \t\r\n") != usual;
  };
  const bool has_axis_files = is_given("coordinateFiles", {});
  const bool in_files = is_given("voxelFile", {}) || has_axis_files;
  if (in_files && (is_given("coordinates", {"0"}) || is_given("values", {"0"}))) {
    throw bad_input(element.where,
                    "give either coordinates and values, or coordinateFiles and "
                    "voxelFile, but not both");
  }
  const Attribute& axes = require(element, in_files ? "coordinateFiles" : "coordinates");
  const Attribute& values = require(element, in_files ? "voxelFile" : "values");

  Table table;
  if (in_files) {
    const auto files = value_of<std::vector<std::string>>(axes);
    if (files.empty() || files.size() > max_table_axes) {
      throw bad_value(axes, fmt::format("a table has 1 to {} axes", max_table_axes));
    }
    for (const std::string& file : files)
      table.axes.push_back(read_named_file(axes, file, read_coordinates));
    table.values = read_named_file(values, values.value, read_numbers);
  } else {
    table.axes.push_back(value_of<std::vector<double>>(axes));
    table.values = value_of<std::vector<double>>(values);
  }

  std::vector<std::size_t> lengths;
  double knots = 1;
  for (const std::vector<double>& axis : table.axes) {
    lengths.push_back(axis.size());
    check_axis(axes, axis, lengths.size());
    knots *= static_cast<double>(axis.size());
  }
  if (knots != static_cast<double>(table.values.size())) {
    throw bad_value(values,
                    fmt::format("there are {} values, but axes of {} knots need {} (a comma "
                                "separates values, and is never a decimal mark)",
                                table.values.size(), fmt::join(lengths, " x "), knots));
  }

  read_choice(element, "interpolation", "linear nearest upper lower", table.interpolation);
  return table;
}

}  // namespace flow3d::deck
