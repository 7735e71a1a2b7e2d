#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "output/manifest.hpp"
#include "output/twin_file.hpp"

namespace flow3d {

/// For each series of records, the key of its last, which is a step or a time, and how many have
/// that key. A resumed run keeps those and all before, so its histories have no gap or repeat.
using Bookmarks = std::map<std::string, double>;

/// The output folder, as rank 0 knows it.
struct Folder {
  std::filesystem::path path;
  std::optional<Manifest> manifest{};  ///< From the moment that the folder is locked.
  Bookmarks bookmarks{};
  std::set<std::string> begun{};  ///< The series that this process has taken up.
  std::map<std::string, TwinFile> twins{};

  /// Once there is a restart, a history must be on the disk before it replaces its former self.
  WholeFile::Sync sync = WholeFile::Sync::none;
};

/// Lists a file in the manifest, and returns its path.
std::filesystem::path claim(Folder& folder, const std::string& name);

void move_bookmark(Folder& folder, const std::string& series, double key, std::size_t records);

/// To be asked with the key of each record on disk in turn: whether it is within the bookmark.
std::function<bool(double)> within_bookmark(const Folder& folder, const std::string& series);

/// A CSV file whose first column is the key.
struct CsvSeries {
  std::string name;  ///< Within the folder.
  const char* header;

  Planned planned() const { return {name, header}; }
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
