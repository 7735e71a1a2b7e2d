#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "output/twin_file.hpp"

namespace flow3d {

/// For each series of records, the key of its last: a step or a time. A resumed run keeps the
/// records up to that one, so its histories have neither a gap nor a repeat.
using Bookmarks = std::map<std::string, double>;

/// The output folder, as rank 0 knows it.
struct Folder {
  std::filesystem::path path;
  Bookmarks bookmarks;
  std::set<std::string> begun{};  ///< The series that this process has taken up.
  std::map<std::string, TwinFile> twins{};
};

/// A CSV file whose first column is the key.
struct CsvSeries {
  std::string name;  ///< Within the folder.
  const char* header;
};

/// Leaves the file with its header, and the rows up to its bookmark. Only the first call counts.
void take_up(Folder& folder, const CsvSeries& series);

/// Each row is given by its columns after the key.
void add_rows(Folder& folder, const CsvSeries& series, double key,
              const std::vector<std::string>& rows);

inline void add_row(Folder& folder, const CsvSeries& series, double key, const std::string& row) {
  add_rows(folder, series, key, {row});
}

}  // namespace flow3d
