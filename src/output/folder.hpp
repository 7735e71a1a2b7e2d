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

/// How far each output series has been written: the key of its last record, which is a step or a
/// time, and how many records have that key. A resumed run keeps the records up to there, so its
/// histories have no gap or repeat.
using Bookmarks = std::map<std::string, double>;

/// The output folder, as rank 0 knows it.
struct Folder {
  std::filesystem::path path;
  std::optional<Manifest> manifest{};  ///< Set once the folder is locked.
  Bookmarks bookmarks{};
  std::set<std::string> begun{};  ///< The series that this process has started to write.
  std::map<std::string, TwinFile> twins{};

  /// Once a restart exists, a rewritten history must be synced before it replaces the old file.
  WholeFile::Sync sync = WholeFile::Sync::none;
};

/// Lists a file in the manifest, and returns its path.
std::filesystem::path claim(Folder& folder, const std::string& name);

void move_bookmark(Folder& folder, const std::string& series, double key, std::size_t records);

/// Returns a predicate for the records to keep. Call it with each record's key, in file order.
std::function<bool(double)> within_bookmark(const Folder& folder, const std::string& series);

/// A CSV file whose first column is the key.
struct CsvSeries {
  std::string name;    ///< Within the folder.
  std::string header;  ///< The columns that every run has, which mark the file as flow3d's.
  std::string more_columns{};

  Planned planned() const { return {name, header}; }
};

/// Rewrites the file with its header and the rows up to its bookmark. Later calls do nothing.
void reopen(Folder& folder, const CsvSeries& series);

/// Each row is given by its columns after the key.
void add_rows(Folder& folder, const CsvSeries& series, double key,
              const std::vector<std::string>& rows);

inline void add_row(Folder& folder, const CsvSeries& series, double key, const std::string& row) {
  add_rows(folder, series, key, {row});
}

}  // namespace flow3d
