#pragma once

// The banner and the line of sizes.

#include "sparse/market/text.hpp"

namespace flow3d::market {

enum class Symmetry { general, symmetric, skew };

struct Header {
  bool coordinate = true;  ///< Otherwise an array: values alone, column by column.
  bool has_values = true;
  bool has_columns = true;  ///< A `vector` has none, in its sizes or its entries.
  Symmetry symmetry = Symmetry::general;
  GlobalIndex rows = 0;
  GlobalIndex columns = 1;
  GlobalIndex listed = 0;  ///< The entries that the file must hold.
  std::string_view sizes;  ///< That line.
  std::string_view body;
};

Header read_header(const Text& text);

}  // namespace flow3d::market
