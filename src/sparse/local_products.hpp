#pragma once

// Kokkos Kernels' transpose and SpGEMM, on one rank and in local indices.

#include <vector>

#include "sparse/entries.hpp"

namespace flow3d {

/// The entries of the transpose of this rank's rows.
std::vector<Entry> local_transpose(const Matrix& A);

/// The entries of A B, where B has a row for each local column of A, ghosts included.
std::vector<Entry> local_product(const Matrix& A, const Matrix& B);

}  // namespace flow3d
