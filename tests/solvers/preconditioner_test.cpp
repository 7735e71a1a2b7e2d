#include "solvers/preconditioner.hpp"

#include <cmath>

#include "support/dense.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

Values applied(const std::unique_ptr<Preconditioner>& M, const Values& r) {
  const Vector z = distributed(Values(r.size(), NAN));
  M->setup();
  M->apply(distributed(r), z);
  return gathered(uneven(static_cast<int>(r.size())), z);
}

/// The textbook ILU(0) of the ranks' diagonal blocks, multiplied out as L U.
Dense incomplete_product(Dense A) {
  const int n = static_cast<int>(A.size());
  const Distribution rows = uneven(n);
  Dense L(n, Values(n));
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) A[i][j] *= rows.owner(i) == rows.owner(j) ? 1 : 0;
    L[i][i] = 1;
    for (int j = 0; j < i; ++j) {
      L[i][j] = A[i][j] / A[j][j];
      for (int k = j + 1; k < n; ++k) A[i][k] -= A[i][k] != 0 ? L[i][j] * A[j][k] : 0;
      A[i][j] = 0;
    }
  }
  return times(L, A);
}

TEST(Preconditioner, IluInvertsTheTextbookFactorsOfAnUnsymmetricPattern) {
  Dense A = random_sparse(60, 60, 0.15, 1);
  for (int i = 0; i < 60; ++i) A[i][i] = 8;
  const Values z = random_values(60, 2);

  const Values result = applied(make_ilu(distributed(A)), times(incomplete_product(A), z));

  EXPECT_LT(largest_difference(result, z), 1e-13);
}

TEST(Preconditioner, IluNamesARowWithoutADiagonal) {
  const Matrix A = distributed(Dense{{1, 0, 0}, {0, 1, 0}, {0, 1, 0}});
  EXPECT_THAT(error_from([&] { make_ilu(A); }), HasSubstr("row 2"));
}

// An eigenvector of D^-1 A comes out multiplied by (1 - T_4(y) / T_4(y_0)) / (d lambda).
TEST(Preconditioner, ChebyshevIsTheChebyshevPolynomial) {
  constexpr int n = 30;
  const double angle = 11 * M_PI / (n + 1);
  Dense A(n, Values(n));
  Values mode(n);
  for (int i = 0; i < n; ++i) {
    A[i][i] = 2;
    if (i > 0) A[i][i - 1] = A[i - 1][i] = -1;
    mode[i] = std::sin((i + 1) * angle);
  }

  const Values result = applied(make_chebyshev(distributed(A)), mode);

  const auto T4 = [](double y) { return 8 * std::pow(y, 4) - 8 * y * y + 1; };
  const auto mapped = [](double lambda) { return (2 + 2.0 / 30 - 2 * lambda) / (2 - 2.0 / 30); };
  const double lambda = 1 - std::cos(angle);
  for (double& value : mode) value *= (1 - T4(mapped(lambda)) / T4(mapped(0))) / (2 * lambda);
  EXPECT_LT(largest_difference(result, mode), 1e-13);
}

}  // namespace
}  // namespace flow3d::test
