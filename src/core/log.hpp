#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace flow3d {

/// The log goes to standard output, and is off until a program turns it on for one rank.
void enable_log(bool enabled);

void write_log_line(std::string_view line);
void write_warning(const std::string& text);

/// The first hundred, whether or not the log is on.
const std::vector<std::string>& warnings_so_far();
void forget_warnings();

template <class... Args>
void log_line(fmt::format_string<Args...> format, Args&&... args) {
  write_log_line(fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void warn(fmt::format_string<Args...> format, Args&&... args) {
  write_warning(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace flow3d
