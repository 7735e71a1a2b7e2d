#pragma once

// The lines, words and numbers of a matrix in a text file.

#include "core/error.hpp"
#include "core/file_bytes.hpp"
#include "core/types.hpp"

namespace flow3d::matrix_files {

/// A text file in memory. A position in it is passed as a string_view into its bytes.
class Text {
 public:
  explicit Text(FileBytes file);

  std::string_view all() const { return text_; }

  /// Removes the first line from `rest`, and returns it.
  std::string_view take_line(std::string_view& rest) const;

  /// The same, but skips blank lines and comments. At the end the result is empty.
  std::string_view take_data_line(std::string_view& rest) const;

  /// Whole lines of `body`: the share of one rank.
  std::string_view share(std::string_view body, int rank, int ranks) const;

  /// The file and line of a position. It counts lines from the start, so use it only for errors.
  Location locate(std::string_view place) const;

  /// A warning if the last line has no end, and otherwise empty.
  std::string warning_about_end() const;

  /// Removes a number from the line. `what` names it in an error.
  GlobalIndex take_integer(std::string_view& line, const char* what) const;
  double take_value(std::string_view& line) const;

 private:
  Error not_a_number(std::string_view word, const char* what) const;

  FileBytes file_;
  std::string_view text_;
  char line_end_ = '\n';
};

/// Removes the first word from the line, and the blanks after it.
std::string_view take_word(std::string_view& line);

}  // namespace flow3d::matrix_files
