#include "deck/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/files.hpp"
#include "core/text.hpp"

namespace flow3d {
namespace {

constexpr std::uintmax_t max_table_bytes = std::uintmax_t{8} << 30U;

/// A place on an axis: this knot, and a fraction of the way to the next.
struct Place {
  std::size_t knot;
  double fraction;
};

Place locate(const std::vector<double>& axis, double x, Interpolation interpolation) {
  if (x <= axis.front()) return {0, 0};
  if (x >= axis.back()) return {axis.size() - 1, 0};

  // axis[k - 1] < x <= axis[k], so that "lower" gives the previous value exactly on a knot.
  const std::size_t k = std::lower_bound(axis.begin(), axis.end(), x) - axis.begin();
  switch (interpolation) {
    case Interpolation::linear: return {k - 1, (x - axis[k - 1]) / (axis[k] - axis[k - 1])};
    case Interpolation::nearest: return {x - axis[k - 1] <= axis[k] - x ? k - 1 : k, 0};
    case Interpolation::upper: return {k, 0};
    case Interpolation::lower: break;
  }
  return {k - 1, 0};
}

}  // namespace

double evaluate(const Table& table, double time, const Vec3& point) {
  // The corners of the surrounding grid cell that have any weight, built up axis by axis.
  std::array<std::size_t, 1U << max_table_axes> index{0};
  std::array<double, 1U << max_table_axes> weight{1};
  std::size_t corners = 1;
  std::size_t stride = 1;
  for (std::size_t a = 0; a < table.axes.size(); ++a) {
    const Variable variable = table.variables[a];
    const double x = variable == Variable::time ? time : point[static_cast<int>(variable)];
    const auto [knot, fraction] = locate(table.axes[a], x, table.interpolation);
    for (std::size_t c = 0; c < corners; ++c) {
      index[c] += knot * stride;
      if (fraction == 0) continue;
      index[corners + c] = index[c] + stride;
      weight[corners + c] = weight[c] * fraction;
      weight[c] *= 1 - fraction;
    }
    if (fraction != 0) corners *= 2;
    stride *= table.axes[a].size();
  }

  double value = 0;
  for (std::size_t c = 0; c < corners; ++c) value += weight[c] * table.values[index[c]];
  return value;
}

bool depends_on_time(const Table& table) { return contains(table.variables, Variable::time); }

bool depends_on_place(const Table& table) { return contains(table.variables, Variable::x); }

std::vector<double> read_numbers(const std::filesystem::path& path) {
  return parse_numbers(read_file(path, max_table_bytes), path);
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
