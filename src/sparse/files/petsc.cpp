// PETSc's binary files are a row of objects, in big-endian integers and scalars:
//
//   a matrix     1211216, rows, columns, entries, each row's length, the columns, the values
//   a dense one  1211216, rows, columns, -1, the values row by row
//   a vector     1211214, rows, the values
//   an index set 1211218, length, the indices
//
// The widths of both kinds of number depend on how PETSc was built, and are not stored.

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "core/log.hpp"
#include "sparse/files/readers.hpp"

namespace flow3d::matrix_files {
namespace {

constexpr GlobalIndex matrix_class = 1211216;
constexpr GlobalIndex vector_class = 1211214;
constexpr GlobalIndex index_set_class = 1211218;

/// An array in the file.
struct Numbers {
  const char* start = nullptr;
  int width = 0;

  std::uint64_t bits(GlobalIndex k) const {
    std::uint64_t word = 0;
    for (int b = 0; b < width; ++b)
      word = word << 8U | static_cast<std::uint8_t>(start[k * width + b]);
    return word;
  }

  template <class Narrow, class Wide>
  Wide as(GlobalIndex k) const {
    const std::uint64_t word = bits(k);  // The host is little-endian.
    Narrow narrow{};
    Wide wide{};
    std::memcpy(&narrow, &word, sizeof(narrow));
    std::memcpy(&wide, &word, sizeof(wide));
    return width == sizeof(narrow) ? narrow : wide;
  }

  GlobalIndex integer(GlobalIndex k) const { return as<std::int32_t, GlobalIndex>(k); }
  double real(GlobalIndex k) const { return as<float, double>(k); }
};

/// A vector is a dense matrix of one column.
struct Object {
  GlobalIndex rows = 0, columns = 1, entries = 0;
  bool dense = true;
  Numbers lengths, indices, values;
};

struct Objects {
  std::vector<Object> matrices, vectors;
  int count = 0;  ///< The number of objects, index sets included.
};

/// Parses the file with scalars of this width; nullopt unless the objects then fill it exactly.
std::optional<Objects> list_objects(std::string_view rest, int scalar_width) {
  const int width = rest[1] == '\0' ? 8 : 4;
  bool whole = true;
  const auto take = [&](GlobalIndex count, int each) {
    const Numbers numbers{rest.data(), each};
    whole = whole && 0 <= count && count <= static_cast<GlobalIndex>(rest.size()) / each;
    if (whole) rest.remove_prefix(count * each);
    return numbers;
  };
  const auto take_integer = [&] {
    const Numbers one = take(1, width);
    return whole ? one.integer(0) : 0;
  };

  Objects objects;
  for (; whole && !rest.empty(); ++objects.count) {
    const GlobalIndex kind = take_integer();
    Object object;
    object.rows = object.entries = take_integer();
    if (kind == index_set_class) {
      take(object.rows, width);
      continue;
    }
    if (kind == matrix_class) {
      object.columns = take_integer();
      object.entries = take_integer();
      object.dense = object.entries == -1;
      if (!object.dense) {
        object.lengths = take(object.rows, width);
        object.indices = take(object.entries, width);
      } else if (__builtin_mul_overflow(object.rows, object.columns, &object.entries)) {
        return std::nullopt;
      }
    } else if (kind != vector_class) {
      return std::nullopt;
    }
    object.values = take(object.entries, scalar_width);
    (kind == matrix_class ? objects.matrices : objects.vectors).push_back(object);
  }
  return whole ? std::optional(objects) : std::nullopt;
}

/// Infers the scalar width. A float matrix followed by a vector can be as long as a double matrix
/// alone, so the reading that finds more objects wins: a class id is unlikely to appear by chance.
Objects objects_in(const FileBytes& file) {
  const std::optional<Objects> doubles = list_objects(file.bytes, 8);
  const std::optional<Objects> floats = list_objects(file.bytes, 4);
  if (floats && (!doubles || floats->count > doubles->count)) return *floats;
  if (doubles) return *doubles;
  throw bad_input({file.name},
                  list_objects(file.bytes, 16)
                      ? "PETSc wrote complex or quadruple values; flow3d solves real doubles"
                      : "its length does not fit the PETSc matrices and vectors that it announces; "
                        "it seems cut short");
}

Error bad_row(const Location& where, GlobalIndex row, const std::string& fault) {
  return bad_input(where, fmt::format("row {}, counted from 0, {}", row, fault));
}

/// Appends one row, which consists of `length` of the object's entries from `first` on.
void append_row(const Object& object, GlobalIndex row, GlobalIndex first, GlobalIndex length,
                const Location& where, std::vector<Entry>& entries) {
  for (GlobalIndex j = 0; j < length; ++j) {
    const GlobalIndex column = object.dense ? j : object.indices.integer(first + j);
    const double value = object.values.real(first + j);
    if (column < 0 || column >= object.columns)
      throw bad_row(where, row, fmt::format("has the column {}, of {}", column, object.columns));
    if (!std::isfinite(value)) throw bad_row(where, row, "has a value that is not finite");
    if (!object.dense || value != 0) entries.push_back({row, column, value});
  }
}

/// This rank's even share of the rows.
std::vector<Entry> entries_in(MPI_Comm comm, const Object& object, const Location& where) {
  const Distribution share = distribute_evenly(comm, object.rows);
  std::vector<Entry> entries;
  collectively(comm, [&] {
    GlobalIndex first = 0;
    for (GlobalIndex row = 0; row < object.rows; ++row) {
      const GlobalIndex length = object.dense ? object.columns : object.lengths.integer(row);
      const GlobalIndex left = object.entries - first;
      if (length < 0 || length > left || (row + 1 == object.rows && length != left))
        throw bad_row(where, row, "has a length that does not fit the count of entries");
      if (share.owns(row)) append_row(object, row, first, length, where, entries);
      first += length;
    }
  });
  return entries;
}

}  // namespace

StoredSystem read_petsc(MPI_Comm comm, const FileBytes& file, Length length) {
  const Location where{file.name};
  const auto [matrices, vectors, count] = objects_in(file);
  if (length ? vectors.empty() : matrices.empty()) {
    throw bad_input(where, length ? "it holds a PETSc matrix, but no vector"
                                  : "it holds a PETSc vector, but no matrix");
  }
  if ((!length && matrices.size() > 1) || vectors.size() > 1) {
    warn("{} holds several matrices or vectors, and the first of each is taken", file.name);
  }

  StoredSystem system;
  if (!length) {
    const Object& A = matrices.front();
    check_shape(comm, where, A.rows, A.columns, A.entries, length);
    system.matrix = entries_in(comm, A, where);
    length = A.rows;
  }
  system.rows = *length;
  if (vectors.empty()) return system;
  const Object& b = vectors.front();
  check_shape(comm, where, b.rows, 1, b.entries, length);
  system.b = entries_in(comm, b, where);
  return system;
}

}  // namespace flow3d::matrix_files
