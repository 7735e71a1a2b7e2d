// Before version 5, a list is "KEYWORD cells size" and then `size` integers: for each cell, its
// count of points and those points. From version 5 on, the first number is that of the offsets.

#include "grid/vtk_legacy.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <cctype>
#include <cstdio>
#include <iomanip>

#include "core/files.hpp"
#include "core/text.hpp"

namespace flow3d::vtk {
namespace {

/// In capitals; empty at the end.
std::string next_word(std::istream& file) {
  std::string word;
  file >> std::setw(256) >> word;
  for (char& letter : word)
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return word;
}

/// Binary ones have 32 bits, the highest first.
std::int32_t next_integer(std::istream& file, bool binary) {
  std::int32_t value = 0;
  if (!binary) return file >> value ? value : 0;
  file.read(reinterpret_cast<char*>(&value), sizeof value);
  return static_cast<std::int32_t>(ntohl(value));
}

/// How many integers that many cells take; nothing if the numbers end first.
std::optional<long long> size_of_list(std::istream& file, long long cells, bool binary) {
  if (binary) file.ignore(256, '\n');
  long long size = 0;
  for (long long cell = 0; cell < cells && file; ++cell) {
    const long long points = next_integer(file, binary);
    if (points < 0) return std::nullopt;
    for (long long k = 0; k < points && file; ++k) next_integer(file, binary);
    size += 1 + points;
  }
  return file ? std::optional(size) : std::nullopt;
}

/// Then the word was the name of an array in a FIELD, and no keyword.
bool type_follows(std::istream& file) {
  while (file.peek() == ' ' || file.peek() == '\t') file.ignore();
  return std::isalpha(file.peek()) != 0;
}

Location locate(const std::filesystem::path& path, std::streamoff offset) {
  std::ifstream file(path, std::ios::binary);
  Location where{path.string(), 1};
  for (; offset > 0; --offset) where.line += file.get() == '\n' ? 1 : 0;
  return where;
}

}  // namespace

void check_legacy_counts(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string banner;
  std::string title;
  std::getline(std::getline(file, banner), title);
  int version = 0;
  std::sscanf(banner.c_str(), "# vtk DataFile Version %d", &version);
  const bool binary = next_word(file) == "BINARY";

  const std::vector<std::string> lists = split("CELLS VERTICES LINES POLYGONS TRIANGLE_STRIPS");
  std::optional<long long> cells;
  for (std::string word; file && word != "CELL_DATA" && word != "POINT_DATA";
       word = next_word(file)) {
    if (word != "CELL_TYPES" && !contains(lists, word)) continue;
    const std::streamoff offset = file.tellg();
    long long count = 0;
    long long size = 0;
    if (!(file >> count)) return;
    if (word == "CELL_TYPES") {
      if (!cells || count == *cells) continue;
      throw bad_input(
          locate(path, offset),
          fmt::format("CELL_TYPES {}: give a type for each of the {} CELLS", count, *cells));
    }
    if (!(file >> size) || type_follows(file)) continue;
    cells = version < 5 ? count : std::max(count - 1, 0LL);
    if (version >= 5) continue;
    const std::optional<long long> found = size_of_list(file, count, binary);
    if (found == size) continue;
    throw bad_input(locate(path, offset),
                    fmt::format("{} {} {}: {}. Each cell is its count of points and then those, "
                                "and the size counts both",
                                word, count, size,
                                found ? fmt::format("that many cells take {} numbers", *found)
                                      : "the numbers end before that many cells"));
  }
}

}  // namespace flow3d::vtk
