#pragma once

#include <stdexcept>
#include <string>

namespace flow3d {

/// What the programs return to the shell.
enum class ExitStatus { done = 0, bug = 1, bad_input = 2, no_convergence = 3, machine = 4 };

/// A failure that the user can act on. The message says what to change.
class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message)
      : std::runtime_error(message), status_(status) {}

  ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

/// A line of an input file, counted from 1.
struct Location {
  std::string file;
  int line = 0;
};

inline std::string to_string(const Location& where) {
  return where.file + ":" + std::to_string(where.line);
}

inline Error bad_input(const std::string& message) { return {ExitStatus::bad_input, message}; }

inline Error bad_input(const Location& where, const std::string& message) {
  return bad_input(to_string(where) + ": " + message);
}

}  // namespace flow3d
