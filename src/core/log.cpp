#include "core/log.hpp"

#include <iostream>

namespace flow3d {
namespace {

bool log_enabled = false;

}  // namespace

void enable_log(bool enabled) { log_enabled = enabled; }

void write_log_line(std::string_view line) {
  // Flushed, because a batch system's log file would otherwise lag by hours.
  if (log_enabled) std::cout << line << std::endl;
}

}  // namespace flow3d
