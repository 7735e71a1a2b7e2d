#pragma once

#include <flow3d/types.hpp>

#include <string>

namespace flow3d {

/// A line of an input file, counted from 1; or with 0, the whole file.
struct Location {
  std::string file;
  int line = 0;
};

inline std::string to_string(const Location& where) {
  return where.line > 0 ? where.file + ":" + std::to_string(where.line) : where.file;
}

inline Error bad_input(const std::string& message) { return {ExitStatus::bad_input, message}; }

inline Error bad_input(const Location& where, const std::string& message) {
  return bad_input(to_string(where) + ": " + message);
}

}  // namespace flow3d
