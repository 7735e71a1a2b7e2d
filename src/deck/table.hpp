#pragma once

#include <filesystem>
#include <vector>

#include "core/types.hpp"
#include "core/vec3.hpp"

namespace flow3d {

enum class Interpolation { linear, nearest, upper, lower };

/// What one axis of a table is indexed by: the time, or a coordinate of the cell's centre.
enum class Variable { x, y, z, time };

/// Values on a grid of up to four axes, the first of which runs fastest.
struct Table {
  std::vector<std::vector<double>> axes;  ///< Each increases strictly.
  std::vector<double> values;
  std::vector<Variable> variables;  ///< One for each axis.
  Interpolation interpolation = Interpolation::linear;
};

inline constexpr int max_table_axes = 4;

/// Inputs are clamped to the axes: there is no extrapolation.
double evaluate(const Table& table, double time, const Vec3& point);

bool depends_on_time(const Table& table);
bool depends_on_place(const Table& table);

/// A table's file: bare numbers, separated by white space or commas.
std::vector<double> read_numbers(const std::filesystem::path& path);

/// The same from the file's text. The path is for messages.
std::vector<double> parse_numbers(std::string_view text, const std::filesystem::path& path);

}  // namespace flow3d
