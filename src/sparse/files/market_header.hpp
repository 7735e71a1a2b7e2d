#pragma once

// The banner, the comments and the line of sizes of a Matrix Market file.

#include "sparse/files/files.hpp"
#include "sparse/files/text.hpp"

namespace flow3d::matrix_files {

enum class Symmetry { general, symmetric, skew };

struct AmgxOptions {
  int block_size = 1;
  int first_index = 1;
  bool has_diagonal = false;  ///< The diagonal blocks follow the entries.
  bool has_b = false;
  bool has_guess = false;

  bool has_appendix() const { return has_diagonal || has_b || has_guess; }
};

struct Header {
  bool coordinate = true;  ///< Otherwise an array: values alone, column by column.
  bool has_values = true;
  bool has_columns = true;  ///< A `vector` has none, in its sizes or its entries.
  Symmetry symmetry = Symmetry::general;
  GlobalIndex rows = 0;
  GlobalIndex columns = 1;
  GlobalIndex listed = 0;  ///< The entries that the file must hold.
  std::string_view sizes;  ///< The line of sizes.
  std::string_view body;   ///< The entries.
  AmgxOptions amgx;
  std::string_view appendix;  ///< The diagonal and vectors that AMGX puts after the entries.
};

Header read_header(const Text& text);

/// Reads the options of a "%%AMGX" comment line, and ignores any other line.
void read_amgx_line(std::string_view line, AmgxOptions& options);

/// Reads the diagonal blocks into the matrix, and then b and the guess if `system` has them.
void read_amgx_appendix(const Text& text, const Header& header, StoredSystem& system);

}  // namespace flow3d::matrix_files
