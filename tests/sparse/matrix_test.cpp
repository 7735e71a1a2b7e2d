#include <cmath>

#include "support/dense.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

TEST(Matrix, SumsEntriesGivenByAnyRank) {
  const Distribution rows = uneven(2);
  const double ranks = rows.ranks();

  const Matrix A = make_matrix(space, rows, rows, {{1, 0, 1}, {0, 1, 2}, {1, 0, 4}});

  EXPECT_EQ(gathered(A), (Dense{{0, 2 * ranks}, {5 * ranks, 0}}));
}

TEST(Matrix, AnEntryOutsideIsRefusedByAllRanks) {
  const Distribution rows = uneven(4);
  const std::vector<Entry> entries(rows.rank == rows.ranks() - 1 ? 1 : 0, {2, 4, 1});
  EXPECT_THAT(error_from([&] { make_matrix(space, rows, rows, entries); }), HasSubstr("(2, 4)"));
}

TEST(Matrix, ScalesAndAddsItsProduct) {
  const Dense A = random_sparse(40, 25, 0.2, 1);
  const Values x = random_values(25, 2);
  Values expected = random_values(40, 3);
  const Vector y = distributed(expected);

  multiply(2, distributed(A), distributed(x), -3, y);

  const Values Ax = times(A, x);
  for (int i = 0; i < 40; ++i) expected[i] = 2 * Ax[i] - 3 * expected[i];
  EXPECT_LT(largest_difference(gathered(uneven(40), y), expected), 1e-14);
}

TEST(Matrix, MultipliesAsKokkosKernelsDoesWhateverTheRowsLengths) {
  for (const double density : {0.02, 0.15, 0.9}) {
    const Matrix A = distributed(random_sparse(60, 70, density, 4));
    const Vector x = distributed(random_values(70, 5));
    const Vector b = distributed(random_values(60, 6));
    const Vector r("r", b.size());

    residual(A, x, b, r);

    multiply_by_library(-1, A, x, 1, b);
    EXPECT_LT(largest_difference(gathered(A.rows, r), gathered(A.rows, b)), 1e-14);
  }
}

TEST(Matrix, BothFormsOfTheProductTakeEmptyRowsAndOneOfSeveralChunks) {
  constexpr int rows = 601;
  constexpr int columns = 2500;
  Dense dense = random_sparse(rows, columns, 0.0036, 7);  // A mean row of 9, and then of 13.
  dense[530] = random_values(columns, 8);
  dense.back().assign(columns, 0);
  const Values x = random_values(columns, 9);
  Matrix A = distributed(dense);

  for (const bool gpu_kernels : {false, true}) {
    A.space.gpu_kernels = gpu_kernels;
    const Vector y = distributed(Values(rows, NAN));

    multiply(A, distributed(x), y);

    EXPECT_THAT(gathered(A.rows, y),
                testing::Pointwise(testing::DoubleNear(1e-12), times(dense, x)));
  }
}

TEST(Matrix, OverwritesTheResultOfAnEmptyRow) {
  const Vector y = distributed(Values{NAN, NAN});

  multiply(distributed(Dense{{0, 3}, {0, 0}}), distributed(Values{1, 2}), y);

  EXPECT_THAT(gathered(uneven(2), y), ElementsAre(6, 0));
}

TEST(Matrix, GivesItsDiagonalAndRowSums) {
  const Matrix A = distributed(Dense{{4, -1, 0}, {-2, 0, 3}, {-1, 0, -5}});
  const Vector d("d", A.rows.owned());

  diagonal(A, d);
  EXPECT_THAT(gathered(A.rows, d), ElementsAre(4, 0, -5));

  absolute_row_sums(A, d);
  EXPECT_THAT(gathered(A.rows, d), ElementsAre(5, 5, 6));
}

}  // namespace
}  // namespace flow3d::test
