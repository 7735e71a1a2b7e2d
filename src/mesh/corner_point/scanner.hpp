#pragma once

// The words of a GRDECL file and of those that it includes. A keyword is followed by records, each
// of which ends with a slash. N*V stands for N values V, and N* for N defaults.

#include <optional>

#include "core/error.hpp"
#include "core/file_bytes.hpp"

namespace flow3d::corner_point {

/// A few items, of which some may be left to their defaults.
struct Record {
  Location where;
  std::string keyword;
  std::vector<std::optional<std::string>> items{};

  bool has(std::size_t item) const { return item < items.size() && items[item]; }

  /// These throw if the item is not given, and has no default. A word comes in capitals.
  std::string word(std::size_t item, const char* usual = nullptr) const;
  double number(std::size_t item, std::optional<double> usual = {}) const;
  int integer(std::size_t item, int least, int most, std::optional<int> usual = {}) const;

  Error bad_item(std::size_t item, const std::string& advice) const;
};

class Scanner {
 public:
  explicit Scanner(const std::filesystem::path& path);

  /// In capitals, or empty at the end. It follows INCLUDE, and passes from SKIP to ENDSKIP.
  std::string next_keyword();

  /// That of the last keyword.
  const Location& where() const { return keyword_place_; }

  Record record(std::size_t most_items);

  /// A record of exactly so many numbers. A default is NaN.
  std::vector<double> numbers(std::size_t count);

  void skip_record();

 private:
  struct File {
    FileBytes contents;
    std::size_t at = 0;
    int line = 1;
  };

  struct Item {
    std::size_t count;
    std::optional<std::string_view> value;
  };

  void open(const std::filesystem::path& path);
  void include();
  Location place() const { return {files_.back().contents.name, files_.back().line}; }

  /// Passes blanks and comments, and returns what is left of the innermost file.
  std::string_view rest();

  /// Up to a blank or this character, or else in quotes.
  std::string_view take_word(char end = ' ');

  /// Nothing at the record's end.
  std::optional<Item> next_item();
  void end_record();

  std::filesystem::path folder_;
  std::vector<File> files_;
  int files_opened_ = 0;
  std::string keyword_;
  Location keyword_place_;
};

}  // namespace flow3d::corner_point
