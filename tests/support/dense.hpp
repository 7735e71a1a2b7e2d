#pragma once

// Small dense matrices that every rank holds whole: the independent answer for the sparse ones.

#include <vector>

#include "sparse/entries.hpp"

namespace flow3d::test {

/// Kokkos' default instance.
inline const Space space;

using Values = std::vector<double>;
using Dense = std::vector<Values>;

/// Unequal shares. With three ranks or more, rank 1 owns nothing.
Distribution uneven(int total);

/// The same on every rank, from -1 to 1.
Values random_values(int size, unsigned seed);
Dense random_sparse(int rows, int columns, double density, unsigned seed);

/// Diffusion on an n x n grid with a coefficient that varies a hundredfold, held at 0 around the
/// edge. Symmetric positive definite unless there is a wind.
Dense diffusion(int n, double wind = 0);

Dense transposed(const Dense& A);
Dense times(const Dense& A, const Dense& B);
Values times(const Dense& A, const Values& x);
double largest_difference(const Values& a, const Values& b);
double largest_difference(const Dense& A, const Dense& B);

/// To the device, distributed by `uneven`, and back.
Matrix distributed(const Dense& A);
Vector distributed(const Values& x);
Dense gathered(const Matrix& A);
Values gathered(const Distribution& rows, const ConstVector& x);

}  // namespace flow3d::test
