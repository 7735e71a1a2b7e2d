#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace flow3d {

/// A table's file: bare numbers, separated by white space or commas.
std::vector<double> read_numbers(const std::filesystem::path& path);

/// The same for an axis. No other count shows if commas have split its numbers, so it refuses a
/// file in which they may be decimal marks.
std::vector<double> read_coordinates(const std::filesystem::path& path);

/// The same from the file's text. The path is for messages.
std::vector<double> parse_numbers(std::string_view text, const std::filesystem::path& path);

}  // namespace flow3d
