// Before version 5, a list is "KEYWORD cells size" and then `size` integers: for each cell, its
// count of points and those points. From version 5 on, it is "KEYWORD offsets size" and then the
// arrays OFFSETS and CONNECTIVITY. For a polyhedron, the stream of its faces stands for the points.

#include <fmt/format.h>

#include <cctype>
#include <iomanip>

#include "core/files.hpp"
#include "core/text.hpp"
#include "mesh/vtk/guards/guards.hpp"
#include "mesh/vtk/types.hpp"

namespace flow3d::vtk {
namespace {

using Integers = std::vector<std::int64_t>;

struct Scanner {
  std::ifstream file;
  bool binary = false;

  /// The next word in upper case; empty at the end of the file.
  std::string word() {
    std::string text;
    file >> std::setw(256) >> text;
    for (char& letter : text)
      letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    return text;
  }

  void begin_numbers() {
    if (binary) file.ignore(256, '\n');
  }

  /// Appends up to `count` integers, fewer if the input ends. Binary ones are big-endian.
  void append(std::int64_t count, int bytes, Integers& to) {
    for (std::int64_t value = 0; count > 0 && file; --count) {
      std::uint64_t bits = 0;
      for (int k = 0; binary && k < bytes; ++k)
        bits = bits << 8U | static_cast<std::uint8_t>(file.get());
      if (!binary) file >> value;
      if (file) to.push_back(binary ? static_cast<std::int64_t>(bits) : value);
    }
  }

  /// Whether a type name follows, in which case the keyword was only the name of a FIELD's array.
  bool type_follows() {
    while (file.peek() == ' ' || file.peek() == '\t') file.ignore();
    return std::isalpha(file.peek()) != 0;
  }
};

struct List {
  Integers offsets, points;
};

List read_counted_list(Scanner& scan, std::int64_t cells, std::int64_t size) {
  const char* rule = "Each cell is its count of points and then those, and the size counts both";
  List list{{0}, {}};
  scan.begin_numbers();
  for (Integers count; static_cast<std::int64_t>(list.offsets.size()) <= cells; count.clear()) {
    scan.append(1, 4, count);
    if (scan.file) scan.append(count[0], 4, list.points);
    if (!scan.file || count[0] < 0)
      throw bad_input(fmt::format("the numbers end before {} cells. {}", cells, rule));
    list.offsets.push_back(static_cast<std::int64_t>(list.points.size()));
  }
  if (const std::int64_t found = cells + list.offsets.back(); found != size) {
    throw bad_input(fmt::format("{} cells take {} numbers, not {}. {}", cells, found, size, rule));
  }
  return list;
}

List read_offset_list(Scanner& scan, std::int64_t offsets, std::int64_t size) {
  const auto array = [&](const char* name, std::int64_t count) {
    Integers numbers;
    const bool named = scan.word() == name;
    const std::string type = scan.word();
    scan.begin_numbers();
    scan.append(count, type == "INT" || type == "VTKTYPEINT32" || type == "VTKIDTYPE" ? 4 : 8,
                numbers);
    if (named && scan.file) return numbers;
    throw bad_input(
        fmt::format("version 5 needs an array {} of {} numbers here; for cells that begin with "
                    "their counts, make the file's version 4.2",
                    name, count));
  };
  if (offsets < 1) return {{0}, {}};
  List list{array("OFFSETS", offsets), array("CONNECTIVITY", size)};
  if (list.offsets.front() != 0 || list.offsets.back() != size ||
      !std::is_sorted(list.offsets.begin(), list.offsets.end())) {
    throw bad_input(fmt::format("the OFFSETS must rise from 0 to {}", size));
  }
  return list;
}

void check_types(Scanner& scan, std::int64_t count, const List& cells) {
  const auto needed = static_cast<std::int64_t>(cells.offsets.size()) - 1;
  if (count != needed) {
    throw bad_input(fmt::format("there are {} for {} CELLS; give one for each", count, needed));
  }
  Integers types;
  scan.begin_numbers();
  scan.append(count, 4, types);
  const std::int64_t* points = cells.points.data();
  for (std::size_t c = 0; c < types.size(); ++c) {
    if (types[c] != polyhedron ||
        is_face_stream(points + cells.offsets[c], points + cells.offsets[c + 1]))
      continue;
    throw bad_input(fmt::format("cell {} is a polyhedron, but {}", c, face_stream_fault));
  }
}

Location locate(const std::filesystem::path& path, std::streamoff offset) {
  std::ifstream file(path, std::ios::binary);
  Location where{path.string(), 1};
  for (; offset > 0; --offset) where.line += file.get() == '\n' ? 1 : 0;
  return where;
}

}  // namespace

void check_legacy_counts(const std::filesystem::path& path) {
  Scanner scan{std::ifstream(path, std::ios::binary)};
  std::string banner;
  std::string title;
  std::getline(std::getline(scan.file, banner), title);
  const std::vector<std::string> words = split(banner);  // # vtk DataFile Version 5.1
  const double version = words.size() > 4 ? parse_real(words[4]).value_or(0) : 0;
  scan.binary = scan.word() == "BINARY";

  const std::vector<std::string> lists = split("CELLS VERTICES LINES POLYGONS TRIANGLE_STRIPS");
  std::optional<List> cells;
  bool typed = false;
  bool in_strings = scan.binary;  // A binary FIELD before POINTS may hold unescaped strings.
  for (std::string word; scan.file && word != "CELL_DATA" && word != "POINT_DATA";
       word = scan.word()) {
    in_strings = in_strings && word != "POINTS";
    if (in_strings || (word != "CELL_TYPES" && !contains(lists, word))) continue;
    const std::streamoff offset = scan.file.tellg();
    std::int64_t count = 0;
    std::int64_t size = 0;
    scan.file >> count;
    try {
      if (word == "CELL_TYPES") {
        typed = true;
        if (cells) check_types(scan, count, *cells);
      } else if (scan.file >> size && !scan.type_follows()) {
        List list = (version < 5 ? read_counted_list : read_offset_list)(scan, count, size);
        if (word == "CELLS") cells = std::move(list);
      }
    } catch (const Error& error) {
      throw bad_input(locate(path, offset), word + ": " + error.what());
    }
  }
  if (cells && cells->offsets.size() > 1 && !typed) {
    throw bad_input(path.string() + " has CELLS without CELL_TYPES; it may be cut short");
  }
}

}  // namespace flow3d::vtk
