// From a path to its reader, through any compression and archive.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "sparse/files/readers.hpp"
#include "sparse/import.hpp"

namespace flow3d::matrix_files {
namespace {

namespace fs = std::filesystem;

/// As the SuiteSparse collection packs a system: NAME/NAME.mtx, and perhaps NAME/NAME_b.mtx.
StoredSystem read_tar(MPI_Comm comm, const FileBytes& archive, Length length, bool wants_b) {
  std::vector<FileBytes> members;
  std::vector<std::string> names;
  for (const FileBytes& member : members_of(archive)) {
    const fs::path name = fs::path(member.name).filename();
    if (name.extension() != ".mtx" || starts_with(name.string(), ".")) continue;
    members.push_back(member);
    names.push_back(name);
  }
  const auto main = std::find_if(members.begin(), members.end(), [&](const FileBytes& member) {
    const fs::path path = member.name;
    return members.size() == 1 || path.stem() == path.parent_path().filename();
  });
  if (main == members.end()) {
    throw bad_input(fmt::format("{} holds {} .mtx files ({}); unpack it with tar, and name one",
                                archive.name, names.size(),
                                excerpt(fmt::to_string(fmt::join(names, ", ")))));
  }
  const std::string b_name = fs::path(main->name).replace_extension().string() + "_b.mtx";
  const auto b = std::find_if(members.begin(), members.end(),
                              [&](const FileBytes& member) { return member.name == b_name; });
  if (length) return read_market(comm, b != members.end() ? *b : *main, length);

  StoredSystem system = read_market(comm, *main, length);
  if (wants_b && b != members.end()) system.b = read_market(comm, *b, system.rows).b;
  return system;
}

StoredSystem read_file(MPI_Comm comm, fs::path path, Length length, bool wants_b) {
  // hypre's own programs take the name without a rank's number.
  std::error_code ignored;
  for (const char* ending : {".00000", ".00000.gz", ".00000.xz"}) {
    if (!fs::exists(path, ignored) && fs::exists(path.string() + ending, ignored)) path += ending;
  }
  FileBytes file;
  collectively(comm, [&] { file = map_file(path); });
  const bool packed = is_compressed(file.bytes) || is_tar(file.bytes);
  std::vector<Format> formats;
  on_first_rank(comm, [&] { formats.push_back(format_of(file = decompressed(file))); });
  const Format format = broadcast(comm, formats).front();
  if (format == Format::hypre) return read_hypre(comm, path, length);

  const auto read = [&](MPI_Comm readers) {
    if (format == Format::tar) return read_tar(readers, file, length, wants_b);
    return (format == Format::petsc ? read_petsc : read_market)(readers, file, length);
  };
  if (!packed) return read(comm);

  // Rank 0 reads it alone, since no rank can unpack its share without all that comes before.
  StoredSystem system;
  on_first_rank(comm, [&] { system = read(MPI_COMM_SELF); });
  system.rows = global_max(comm, system.rows);
  for (std::optional<std::vector<Entry>>* vector : {&system.b, &system.guess}) {
    if (global_max(comm, *vector ? 1 : 0) == 1 && !*vector) vector->emplace();
  }
  return system;
}

}  // namespace

void check_shape(MPI_Comm comm, const Location& where, GlobalIndex rows, GlobalIndex columns,
                 GlobalIndex entries, Length length) {
  if (length && (std::min(rows, columns) != 1 || std::max(rows, columns) != *length)) {
    throw bad_input(where, fmt::format("this is {} x {}, but the matrix needs one column of {}",
                                       rows, columns, *length));
  }
  if (!length && (rows != columns || rows < 1)) {
    throw bad_input(where, fmt::format("the matrix is {} x {}, and only a square one makes a "
                                       "system that flow3d can solve",
                                       rows, columns));
  }
  try {
    check_rank_size(std::max(rows, columns), entries, size_of(comm));
  } catch (const Error& error) {
    throw bad_input(where, error.what());
  }
}

StoredSystem read_system(MPI_Comm comm, const fs::path& matrix, const fs::path& right_side) {
  StoredSystem system = read_file(comm, matrix, std::nullopt, right_side.empty());
  system.b_file = right_side.empty() ? matrix : right_side;
  if (right_side.empty()) return system;
  system.b = read_file(comm, right_side, system.rows, true).b;
  system.guess.reset();  // It was meant for another b.
  return system;
}

}  // namespace flow3d::matrix_files
