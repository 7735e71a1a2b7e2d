#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

namespace flow3d {

/// The log goes to standard output, and is off until a program turns it on for one rank.
void enable_log(bool enabled);

void write_log_line(std::string_view line);

template <class... Args>
void log_line(fmt::format_string<Args...> format, Args&&... args) {
  write_log_line(fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void warn(fmt::format_string<Args...> format, Args&&... args) {
  write_log_line("warning: " + fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace flow3d
