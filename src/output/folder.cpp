#include "output/folder.hpp"

#include <fmt/core.h>

#include "core/files.hpp"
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
    // A last row without its line end was cut short.
    for (std::string row; std::getline(earlier, row) && !earlier.eof();) {
      const std::optional<double> key = parse_real(row.substr(0, row.find(',')));
      if (key && *key <= last->second) file.stream() << row << '\n';
    }
  }
  file.finish();
}

void add_rows(Folder& folder, const CsvSeries& series, double key,
              const std::vector<std::string>& rows) {
  take_up(folder, series);
  const std::filesystem::path path = folder.path / series.name;
  std::ofstream file(path, std::ios::app);
  for (const std::string& row : rows) file << fmt::format("{},{}\n", key, row);
  if (!file.flush()) throw cannot_write(path);
  folder.bookmarks[series.name] = key;
}

}  // namespace flow3d
