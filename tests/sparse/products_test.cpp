// The same products by Kokkos Kernels and by hypre, each against dense arithmetic.

#include "support/products.hpp"

#include <gtest/gtest.h>

#include "core/config.hpp"
#include "support/dense.hpp"

namespace flow3d::test {
namespace {

struct Library {
  void (*multiply)(const Matrix&, const ConstVector&, const Vector&);
  Matrix (*transpose)(const Matrix&);
  Matrix (*product)(const Matrix&, const Matrix&);
  Matrix (*galerkin_product)(const Matrix&, const Matrix&);
};

class Products : public testing::TestWithParam<Library> {};

TEST_P(Products, MatrixTimesVector) {
  const Dense A = random_sparse(60, 45, 0.1, 1);
  const Values x = random_values(45, 2);
  const Vector y = distributed(Values(60));

  GetParam().multiply(distributed(A), distributed(x), y);

  EXPECT_LT(largest_difference(gathered(uneven(60), y), times(A, x)), 1e-14);
}

TEST_P(Products, Transpose) {
  const Dense A = random_sparse(60, 45, 0.1, 3);
  EXPECT_EQ(gathered(GetParam().transpose(distributed(A))), transposed(A));
}

// SpGEMM picks its kernels and its hash tables by the length of the rows.
TEST_P(Products, MatrixTimesMatrixWithShortAndLongRows) {
  for (const double density : {0.01, 0.1, 0.7}) {
    const Dense A = random_sparse(150, 120, density, 4);
    const Dense B = random_sparse(120, 300, density, 5);

    const Matrix C = GetParam().product(distributed(A), distributed(B));

    EXPECT_LT(largest_difference(gathered(C), times(A, B)), 1e-13) << density;
  }
}

TEST_P(Products, TripleProduct) {
  const Dense A = diffusion(12, 0.5);
  const Dense P = random_sparse(144, 40, 0.06, 6);

  const Matrix coarse = GetParam().galerkin_product(distributed(A), distributed(P));

  EXPECT_LT(largest_difference(gathered(coarse), times(transposed(P), times(A, P))), 1e-12);
}

INSTANTIATE_TEST_SUITE_P(Kokkos, Products,
                         testing::Values(Library{multiply, transpose, product, galerkin_product}));
#if FLOW3D_HAS_HYPRE
INSTANTIATE_TEST_SUITE_P(Hypre, Products,
                         testing::Values(Library{hypre::multiply, hypre::transpose, hypre::product,
                                                 hypre::galerkin_product}));
#endif

}  // namespace
}  // namespace flow3d::test
