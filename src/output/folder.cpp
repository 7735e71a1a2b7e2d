#include "output/folder.hpp"

#include <fmt/core.h>

#include "core/files.hpp"
#include "core/log.hpp"
#include "core/text.hpp"

namespace flow3d {

void take_up(Folder& folder, const CsvSeries& series) {
  if (!folder.begun.insert(series.name).second) return;
  const std::filesystem::path path = folder.path / series.name;
  make_folder(path.parent_path());
  WholeFile file(path);
  file.stream() << series.header << '\n';
  if (const auto last = folder.bookmarks.find(series.name); last != folder.bookmarks.end()) {
    std::ifstream earlier(path);
    std::optional<double> reached;
    // A last row without its line end was cut short.
    for (std::string row; std::getline(earlier, row) && !earlier.eof();) {
      const std::optional<double> key = parse_real(row.substr(0, row.find(',')));
      if (!key || *key > last->second) continue;
      file.stream() << row << '\n';
      reached = key;
    }
    if (earlier.is_open() && reached != last->second) {
      warn("{} will have a gap: it ends before the restart, which may be another run's",
           path.string());
    }
  }
  file.finish();
}

void add_rows(Folder& folder, const CsvSeries& series, double key,
              const std::vector<std::string>& rows) {
  take_up(folder, series);
  std::string text;
  for (const std::string& row : rows) text += fmt::format("{},{}\n", key, row);
  append_to(folder.path / series.name, text);
  folder.bookmarks[series.name] = key;
}

}  // namespace flow3d
