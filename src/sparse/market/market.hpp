#pragma once

// Matrix Market files. All is collective, and each rank reads only its share of a file's bytes.

#include <filesystem>

#include "sparse/entries.hpp"

namespace flow3d::market {

/// flow3d knows its own files by these blanks at the end of the banner. A comment would trip
/// readers that skip a fixed number of lines.
inline constexpr const char* signature = "real general \t \n";

/// What a file holds, with both triangles of a symmetric matrix. Each rank has some of the entries.
struct Contents {
  GlobalIndex rows = 0;
  GlobalIndex columns = 0;
  std::vector<Entry> entries;
};

/// Needs no device.
Contents read_square_matrix(MPI_Comm comm, const std::filesystem::path& path);

/// One column or one row, of the given length. The result is a column. Needs no device.
Contents read_vector(MPI_Comm comm, const std::filesystem::path& path, GlobalIndex length);

/// With all digits, and row by row.
void write(const std::filesystem::path& path, const Matrix& A);
void write(const std::filesystem::path& path, const Distribution& rows, const ConstVector& x);

/// Writes PREFIX_A.mtx and PREFIX_b.mtx, and says so in the log.
void write_system(const std::string& prefix, const Matrix& A, const ConstVector& b);

}  // namespace flow3d::market
