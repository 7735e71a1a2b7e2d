#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace flow3d {

/// A table's file: bare numbers, separated by white space or commas.
std::vector<double> read_numbers(const std::filesystem::path& path);

/// Like read_numbers, for an axis. It refuses a file whose commas may be decimal marks, since no
/// count would show that they had split its numbers.
std::vector<double> read_coordinates(const std::filesystem::path& path);

/// The same from the file's text. The path is for messages.
std::vector<double> parse_numbers(std::string_view text, const std::filesystem::path& path);

}  // namespace flow3d
