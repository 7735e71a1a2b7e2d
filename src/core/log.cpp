#include "core/log.hpp"

#include <iostream>

namespace flow3d {
namespace {

constexpr std::size_t warnings_to_keep = 100;

bool log_enabled = false;
std::vector<std::string> warnings;

}  // namespace

void enable_log(bool enabled) { log_enabled = enabled; }

void write_log_line(std::string_view line) {
  // Flushed, because a batch system's log file would otherwise lag by hours.
  if (log_enabled) std::cout << line << '\n' << std::flush;
}

void write_warning(const std::string& text) {
  if (warnings.size() < warnings_to_keep) warnings.push_back(text);
  write_log_line("warning: " + text);
}

const std::vector<std::string>& warnings_so_far() { return warnings; }

void forget_warnings() { warnings.clear(); }

}  // namespace flow3d
