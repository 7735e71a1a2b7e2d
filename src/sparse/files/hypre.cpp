// hypre's IJ files, one from each rank that wrote: NAME.00000, NAME.00001 and so on. Each begins
// with its first and last row, and for a matrix its first and last column. A line "row column
// value" or "row value" follows for each entry. The first file says from where the indices count.

#include <fmt/format.h>

#include <regex>

#include "core/log.hpp"
#include "core/text.hpp"
#include "sparse/files/readers.hpp"
#include "sparse/files/text.hpp"

namespace flow3d::matrix_files {
namespace {

/// Both ends are included.
struct Range {
  GlobalIndex first = 0, last = -1;

  GlobalIndex size() const { return last - first + 1; }
  bool holds(GlobalIndex index) const { return first <= index && index <= last; }
};

struct Extent {
  Range rows, columns;
};

/// The files of all the ranks that wrote `path`, or only `path` if it has no rank suffix.
std::vector<std::string> files_beside(const std::string& path) {
  std::smatch name;
  if (!std::regex_match(path, name, std::regex(R"((.*\.)([0-9]{5})(\.gz|\.xz)?)"))) return {path};
  const auto file_of = [&](int rank) {
    return fmt::format("{}{:05}{}", name.str(1), rank, name.str(3));
  };
  std::vector<std::string> files;
  std::error_code ignored;
  for (int rank = 0;
       rank <= std::stoi(name.str(2)) || std::filesystem::exists(file_of(rank), ignored) ||
       std::filesystem::exists(file_of(rank + 1), ignored);
       ++rank) {
    files.push_back(file_of(rank));
  }
  return files;
}

struct Part {
  Part(const std::string& path, bool matrix)
      : text(decompressed(map_file(path))), body(text.all()), is_matrix(matrix) {
    std::string_view line = text.take_data_line(body);
    const std::string_view whole = line;
    const auto take_range = [&] {
      const Range range{text.take_integer(line, "first index"),
                        text.take_integer(line, "last index")};
      if (0 <= range.first && range.first - 1 <= range.last && range.last < GlobalIndex{1} << 50)
        return range;
      throw error(whole, fmt::format("'{}' is neither a Matrix Market banner nor hypre's range of "
                                     "indices",
                                     excerpt(trim(whole))));
    };
    extent.rows = take_range();
    if (line.empty() == is_matrix) {
      throw error(whole, is_matrix ? "this is hypre's header of a vector, not of a matrix"
                                   : "this is hypre's header of a matrix, not of a vector");
    }
    if (is_matrix) extent.columns = take_range();
  }

  Error error(std::string_view place, const std::string& message) const {
    return bad_input(text.locate(place), message);
  }

  /// Calls use(entry, its line in the text) for each entry, with indices counted from 0.
  template <class Use>
  void for_each_entry(const Extent& all, const Use& use) const {
    std::string_view rest = body;
    for (auto line = text.take_data_line(rest); !line.empty(); line = text.take_data_line(rest)) {
      const std::string_view place = line;
      const auto take_index = [&](const char* what, Range range, const char* advice) {
        const GlobalIndex index = text.take_integer(line, what);
        if (range.holds(index)) return index;
        throw error(place, fmt::format("the {} {} is outside {} to {}{}", what, index, range.first,
                                       range.last, advice));
      };
      Entry entry{take_index("row", extent.rows, "") - all.rows.first, 0, 0};
      if (is_matrix) {
        entry.column = take_index("column", all.columns, "; a later rank's file may be missing") -
                       all.columns.first;
      }
      entry.value = text.take_value(line);
      if (!line.empty() && line.front() != '%') {
        throw error(place, fmt::format("'{}' follows the entry; flow3d takes one real value",
                                       excerpt(trim(line))));
      }
      use(entry, place);
    }
  }

  Text text;
  std::string_view body;
  bool is_matrix;
  Extent extent;
};

/// The files' ranges must follow on from each other.
Extent join(const std::vector<Extent>& extents, const std::vector<std::string>& files) {
  Extent all;
  for (std::size_t k = 0; k < extents.size(); ++k) {
    for (const auto member : {&Extent::rows, &Extent::columns}) {
      const Range own = extents[k].*member;
      Range& range = all.*member;
      if (own.size() == 0) continue;
      if (range.size() > 0 && own.first != range.last + 1) {
        throw bad_input({files[k], 1},
                        fmt::format("it begins at {}, but the files before it end at {}. If it is "
                                    "left from a run on more ranks, remove it",
                                    own.first, range.last));
      }
      range = {range.size() > 0 ? range.first : own.first, own.last};
    }
  }
  return all;
}

void read_entries(const Part& part, const Extent& all, std::vector<Entry>& entries) {
  const auto earlier = static_cast<std::ptrdiff_t>(entries.size());
  part.for_each_entry(all, [&](const Entry& e, std::string_view /*at*/) { entries.push_back(e); });

  // hypre would keep the last of two, where Matrix Market sums them. It never writes such a file.
  const auto same_place = [](const Entry& a, const Entry& b) {
    return a.row == b.row && a.column == b.column;
  };
  std::sort(entries.begin() + earlier, entries.end(), comes_before);
  const auto twice = std::adjacent_find(entries.begin() + earlier, entries.end(), same_place);
  if (twice != entries.end()) {
    part.for_each_entry(all, [&](const Entry& entry, std::string_view place) {
      if (same_place(entry, *twice)) throw part.error(place, "this entry is given again; keep one");
    });
  }

  // The file has no count of its entries, but hypre writes the rows in order.
  const Range rows = part.extent.rows;
  const auto count = static_cast<GlobalIndex>(entries.size()) - earlier;
  const bool ends_early =
      count < rows.size() || (count > 0 && entries.back().row + all.rows.first < rows.last);
  if (!ends_early) return;
  const std::string_view text = trim(part.text.all());
  throw part.error(text.substr(text.size()),
                   fmt::format("some of the rows {} to {} have no entry; the file seems cut short",
                               rows.first, rows.last));
}

}  // namespace

StoredSystem read_hypre(MPI_Comm comm, const std::string& path, Length length) {
  const std::vector<std::string> files = files_beside(path);
  const Distribution share = distribute_evenly(comm, static_cast<GlobalIndex>(files.size()));
  std::vector<Part> parts;
  std::vector<Extent> extents;
  collectively(comm, [&] {
    for (int k = 0; k < share.owned(); ++k)
      extents.push_back(parts.emplace_back(files[share.first() + k], !length).extent);
  });
  const Extent all = join(all_gather(comm, extents).items, files);
  check_shape(comm, {files.front(), 1}, all.rows.size(), length ? 1 : all.columns.size(), 0,
              length);

  std::vector<Entry> entries;
  std::string warning;
  collectively(comm, [&] {
    for (const Part& part : parts) {
      read_entries(part, all, entries);
      if (warning.empty()) warning = part.text.warning_about_end();
    }
  });
  for (const std::string& each : gather(comm, warning)) {
    if (!each.empty()) write_warning(each);
  }
  StoredSystem system;
  system.rows = all.rows.size();
  (length ? system.b.emplace() : system.matrix) = std::move(entries);
  return system;
}

}  // namespace flow3d::matrix_files
