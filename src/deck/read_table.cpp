// <TableFunction>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "deck/numbers.hpp"
#include "deck/readers.hpp"

namespace flow3d::deck {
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
