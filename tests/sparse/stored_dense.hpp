#pragma once

#include "sparse/files/files.hpp"
#include "support/dense.hpp"

namespace flow3d::test {

/// What files hold, whole on every rank. A vector that they lack is empty.
struct StoredDense {
  explicit StoredDense(const std::filesystem::path& matrix,
                       const std::filesystem::path& right_side = {}) {
    matrix_files::StoredSystem system =
        matrix_files::read_system(MPI_COMM_WORLD, matrix, right_side);
    const Distribution rows = uneven(static_cast<int>(system.rows));
    A = gathered(make_matrix(space, rows, rows, std::move(system.matrix)));
    if (system.b) b = gathered(rows, make_vector(rows, std::move(*system.b)));
    if (system.guess) guess = gathered(rows, make_vector(rows, std::move(*system.guess)));
  }

  Dense A;
  Values b, guess;
};

}  // namespace flow3d::test
