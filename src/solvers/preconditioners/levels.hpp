#pragma once

#include <vector>

#include "sparse/matrix.hpp"

namespace flow3d {

/// An order for a triangular sweep: the rows of a level need only those of earlier levels.
struct Levels {
  Array<int> rows;
  std::vector<int> starts;  ///< Level l is rows[starts[l]] up to rows[starts[l + 1]].
};

/// How to sweep the triangles of this rank's diagonal block.
struct Triangles {
  Array<int> diagonal;  ///< Where each row's diagonal is among the matrix's entries.
  Levels lower;
  Levels upper;
};

/// Collective, so that all ranks refuse a matrix in which a row has no diagonal entry.
Triangles analyse_triangles(const Matrix& A);

}  // namespace flow3d
