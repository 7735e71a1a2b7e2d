#pragma once

// Linear systems in files. flow3d reads Matrix Market, with AMGX's additions, hypre's IJ files and
// PETSc's binary ones, and writes Matrix Market. All is collective.

#include <filesystem>
#include <optional>

#include "sparse/entries.hpp"

namespace flow3d::matrix_files {

/// flow3d knows its own files by these blanks at the end of the banner. A comment would trip
/// readers that skip a fixed number of lines.
inline constexpr const char* signature = "real general \t \n";

/// Each rank has some of the entries, of any rows. Those of a vector are in column 0.
struct StoredSystem {
  GlobalIndex rows = 0;
  std::vector<Entry> matrix;  ///< With both triangles of a symmetric one.
  std::optional<std::vector<Entry>> b, guess;
  std::string b_file;
};

/// A square matrix, with the right-hand side in the second file. If that path is empty, it takes
/// the vectors that come with the matrix, if any do. Needs no device.
StoredSystem read_system(MPI_Comm comm, const std::filesystem::path& matrix,
                         const std::filesystem::path& right_side = {});

/// Writes a Matrix Market file at full precision, row by row.
void write(const std::filesystem::path& path, const Matrix& A);
void write(const std::filesystem::path& path, const Distribution& rows, const ConstVector& x);

/// Writes PREFIX_A.mtx and PREFIX_b.mtx, and says so in the log.
void write_system(const std::string& prefix, const Matrix& A, const ConstVector& b);

}  // namespace flow3d::matrix_files
