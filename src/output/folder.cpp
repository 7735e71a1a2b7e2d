#include "output/folder.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "core/files.hpp"
#include "core/log.hpp"
#include "core/text.hpp"

namespace flow3d {

std::filesystem::path claim(Folder& folder, const std::string& name) {
  folder.manifest.value().add(name);
  return folder.path / name;
}

void move_bookmark(Folder& folder, const std::string& series, double key, std::size_t records) {
  double& ties = folder.bookmarks[series + ": ties"];
  if (std::exchange(folder.bookmarks[series], key) != key) ties = 0;
  ties += static_cast<double>(records);
}

std::function<bool(double)> within_bookmark(const Folder& folder, const std::string& series) {
  const auto found = folder.bookmarks.find(series + ": ties");
  double ties = found == folder.bookmarks.end() ? HUGE_VAL : found->second;
  return [last = folder.bookmarks.at(series), ties](double key) mutable {
    return key < last || (key == last && ties-- > 0);
  };
}

void reopen(Folder& folder, const CsvSeries& series) {
  if (!folder.begun.insert(series.name).second) return;
  const std::filesystem::path path = claim(folder, series.name);
  make_folder(path.parent_path());
  WholeFile file(path);
  file.stream() << series.header << series.more_columns << '\n';
  if (const auto last = folder.bookmarks.find(series.name); last != folder.bookmarks.end()) {
    std::ifstream earlier(path);
    const auto is_kept = within_bookmark(folder, series.name);
    std::optional<double> reached;
    // A last row without its line end was cut short.
    for (std::string row; std::getline(earlier, row) && !earlier.eof();) {
      const std::optional<double> key = parse_real(row.substr(0, row.find(',')));
      if (!key || !is_kept(*key)) continue;
      file.stream() << row << '\n';
      reached = key;
    }
    if (earlier.is_open() && reached != last->second) {
      warn("{} will have a gap: it ends before the restart", path.string());
    }
  }
  file.finish(folder.sync);
}

void add_rows(Folder& folder, const CsvSeries& series, double key,
              const std::vector<std::string>& rows) {
  reopen(folder, series);
  std::string text;
  for (const std::string& row : rows) text += fmt::format("{},{}\n", key, row);
  append_to(folder.path / series.name, text);
  move_bookmark(folder, series.name, key, rows.size());
}

}  // namespace flow3d
