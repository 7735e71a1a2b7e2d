#include "solvers/general_solver.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

#include "core/config.hpp"
#include "support/errors.hpp"
#include "support/grids.hpp"

namespace flow3d::test {
namespace {

using testing::Not;

struct Trial {
  Trial(const Matrix& A, const Values& b, const Request& request = {}, const Goal& goal = {}) {
    GeneralSolver solver(A, request);
    const Vector on_device("x", A.rows.owned());
    solver.setup();
    result = solver.solve(distributed(b), on_device, goal);
    x = gathered(A.rows, on_device);
    text = fmt::format("{}\n{}", fmt::join(solver.notes(), "\n"), solver.failure());
  }

  SolveResult result;
  Values x;
  std::string text;
};

Request asking(std::optional<Backend> backend, std::optional<Method> method = {},
               std::optional<Preconditioning> preconditioner = {}) {
  return {{backend, method, preconditioner}};
}

std::vector<Request> each_backend() {
  if (!config::has_hypre) return {asking(Backend::kokkos)};
  return {asking(Backend::kokkos), asking(Backend::hypre)};
}

Dense scaled(Dense A, double factor) {
  for (Values& row : A) {
    for (double& a : row) a *= factor;
  }
  return A;
}

double mean(const Values& x, int first, int count) {
  return std::reduce(x.begin() + first, x.begin() + first + count) / count;
}

TEST(GeneralSolver, ChoosesByTheMatrixAndFindsTheKnownAnswer) {
  const Dense mass{{4, 2, 0}, {2, 8, 2}, {0, 2, 4}};
  const std::vector<std::pair<Dense, std::string>> cases{
      {diffusion(9), "cg with aggregation multigrid"},
      {scaled(diffusion(9), -1), "negative diagonal"},
      {diffusion(9, 3), "bicgstab with aggregation multigrid"},
      {mass, "cg with aggregation multigrid"},
      {{{2, 1, 0}, {1, -3, 1}, {0, 2, 5}}, "gmres with ILU(0)"},
      {{{0, 1}, {1, 0}}, "gmres with no preconditioner"}};

  for (const auto& [A, choice] : cases) {
    const Values answer = random_values(static_cast<int>(A.size()), 1);
    const Trial trial(distributed(A), times(A, answer));

    EXPECT_TRUE(trial.result.converged()) << trial.text;
    EXPECT_THAT(trial.text, AllOf(HasSubstr(choice), Not(HasSubstr("left"))));
    EXPECT_LT(largest_difference(trial.x, answer), 1e-5) << trial.text;
  }
}

TEST(GeneralSolver, StepsOnWhenAPositiveDiagonalHidesAnIndefiniteMatrix) {
  Dense A = diffusion(12);
  for (std::size_t i = 0; i < A.size(); ++i) A[i][i] *= 0.6;
  const Values answer = random_values(144, 1);

  const Trial trial(distributed(A), times(A, answer));

  EXPECT_TRUE(trial.result.converged()) << trial.text;
  EXPECT_THAT(trial.text, HasSubstr("left"));
  EXPECT_LT(largest_difference(trial.x, answer), 1e-3);
}

TEST(GeneralSolver, WhatCannotWorkIsRefusedWithWhatCan) {
  const auto refusal = [](const Dense& A, const Request& request) {
    return error_from([&] { Trial(distributed(A), Values(A.size(), 1), request); });
  };
  const Dense exchange{{0, 1}, {1, 0}};

  EXPECT_THAT(refusal({{2, 0, 0}, {0, 2, -1}, {0, -0.5, 2}}, asking({}, Method::cg)),
              AllOf(HasSubstr("not symmetric (first in row 1)"), HasSubstr("method bicgstab")));
  EXPECT_THAT(refusal(exchange, asking({}, Method::cg)),
              HasSubstr("method gmres and preconditioner none"));
  EXPECT_THAT(refusal(exchange, asking({}, {}, Preconditioning::jacobi)),
              AllOf(HasSubstr("jacobi divides by the diagonal"), HasSubstr("first in row 0")));
  EXPECT_THAT(refusal({{2, 1}, {1, -2}}, asking(Backend::kokkos, {}, Preconditioning::amg)),
              HasSubstr("needs a diagonal of one sign"));
  EXPECT_THAT(refusal(exchange, asking(Backend::kokkos, {}, Preconditioning::ilut)),
              HasSubstr("the kokkos solver has no ilut"));
  EXPECT_THAT(refusal({{1, 0, 0}, {0, 1, 0}, {0, 0, 0}}, {}), HasSubstr("row 2 is empty"));
  EXPECT_THAT(refusal({{1, 0, 1}, {-1, 0, 0}, {0, 0, 1}}, {}), HasSubstr("column 1 is empty"));
  EXPECT_THAT(refusal({{1, 0}, {0, NAN}}, {}), HasSubstr("row 1 has an entry"));
}

TEST(GeneralSolver, AFailureIsNeverCalledConverged) {
  const Matrix A = rough_cube(14, 1).matrix();
  Values b = random_values(14 * 14 * 14, 2);
  for (const Request& request : each_backend()) {
    const Trial cut_short(A, b, request, {1e-8, Start::from_zero, 2});
    EXPECT_EQ(cut_short.result.reason, StopReason::iteration_limit);
    EXPECT_EQ(cut_short.result.iterations, 2);
    EXPECT_NEAR(cut_short.result.estimated_residual / cut_short.result.residual, 1, 1e-2);

    const Trial too_fine(A, b, request, {1e-30});
    EXPECT_EQ(too_fine.result.reason, StopReason::stagnation);
    EXPECT_THAT(too_fine.text, AllOf(HasSubstr("Rounding alone"), Not(HasSubstr("left"))));
  }
  b[2000] = NAN;
  EXPECT_THAT(error_from([&] { Trial(A, b); }), HasSubstr("not finite in row 2000"));
}

TEST(GeneralSolver, TheSizeOfTheRightSideIsNoMatter) {
  const Dense A = diffusion(5);
  const Values answer = random_values(25, 1);
  for (const double size : {1e-250, 1e250}) {
    const Trial trial(distributed(A), scaled({times(A, answer)}, size)[0]);

    EXPECT_TRUE(trial.result.converged());
    EXPECT_LT(largest_difference(scaled({trial.x}, 1 / size)[0], answer), 1e-6);
  }
}

/// A closed cube of 1000 rows, a closed pair, and a row that leaks.
Circuit compartments() {
  const Values noise = random_values(1000, 3);
  Circuit circuit = cube(
      10, [&](const Index3& c, int) { return std::pow(100, noise[c[0] + 10 * c[1] + 100 * c[2]]); },
      true);
  circuit.nodes += 3;
  circuit.connect(1000, 1001, 2);
  circuit.ground(1002, 4);
  return circuit;
}

TEST(GeneralSolver, EachClosedRegionGetsAMeanOfZero) {
  const Circuit circuit = compartments();
  Values answer = random_values(1003, 1);
  for (const auto& [first, count] : {std::pair{0, 1000}, {1000, 2}}) {
    const double level = mean(answer, first, count);
    for (int i = first; i < first + count; ++i) answer[i] -= level;
  }
  std::vector<Request> requests = each_backend();
  requests.push_back(asking({}, Method::gmres, Preconditioning::ilu));

  for (const Request& request : requests) {
    const Trial trial(circuit.matrix(), circuit.times(answer), request, {1e-11});

    EXPECT_TRUE(trial.result.converged()) << trial.text;
    EXPECT_THAT(trial.text, AllOf(HasSubstr("2 closed regions"), HasSubstr("mean of x in each")));
    EXPECT_LT(largest_difference(trial.x, answer), 1e-6);
  }
}

TEST(GeneralSolver, SourcesMustBalanceInEachClosedRegion) {
  Values b(1003);
  b[5] = 1;
  b[999] = -1;
  b[1001] = -0.25;
  b[1002] = 0.25;

  EXPECT_THAT(error_from([&] { Trial(compartments().matrix(), b); }),
              AllOf(HasSubstr("the 2 rows connected to row 1000"), HasSubstr("rate of -0.25 ")));
}

/// Random walks that never end: round a ring, into a trap, and down a steep slope.
std::vector<Dense> closed_by_rows() {
  Dense slope(60, Values(60));
  for (int i = 0; i + 1 < 60; ++i) {
    slope[i][i] -= slope[i][i + 1] = -1;
    slope[i + 1][i + 1] -= slope[i + 1][i] = -2;
  }
  return {{{3, -3, 0}, {0, 2, -2}, {-5, 0, 5}}, {{1, -1, 0}, {-1, 1, 0}, {0, -5, 5}}, slope};
}

TEST(GeneralSolver, AnUnsymmetricMatrixMayBeClosedByRowsOrByColumns) {
  for (const Dense& by_rows : closed_by_rows()) {
    const int n = static_cast<int>(by_rows.size());
    for (const Dense& A : {by_rows, transposed(by_rows)}) {
      const Values b = times(A, random_values(n, 1));

      const Trial trial(distributed(A), b);

      EXPECT_LT(largest_difference(times(A, trial.x), b), 1e-6) << trial.text;
      EXPECT_NEAR(mean(trial.x, 0, n), 0, 1e-9);
      EXPECT_THAT(trial.text, HasSubstr("1 closed region"));
    }
    EXPECT_THAT(error_from([&] { Trial(distributed(transposed(by_rows)), Values(n, 1)); }),
                HasSubstr(fmt::format("net rate of {} ", n)));
    EXPECT_THAT(Trial(distributed(by_rows), Values(n, 1)).text, HasSubstr("may have no solution"));
  }
}

TEST(GeneralSolver, AClosedMatrixWithFewDigitsGetsAWarning) {
  const Dense A{
      {0.333333, -0.333333, 0}, {-0.333333, 0.666667, -0.333333}, {0, -0.333333, 0.333332}};

  EXPECT_THAT(Trial(distributed(A), {1, 0, -0.5}).text,
              AllOf(HasSubstr("too few digits"), HasSubstr("net rate of 0.5 ")));
}

// The first twenty unknowns are held: by penalties, or by rows of the identity beside small ones.
TEST(GeneralSolver, TheToleranceHoldsHoweverTheRowsAreScaled) {
  const Values expected = random_values(400, 3);
  const Values exponents = random_values(400, 4);
  const std::vector<std::function<void(int, Values&)>> scalings{
      [](int i, Values& row) { row[i] += i < 20 ? 1e20 : 0; },
      [](int i, Values& row) { row[i] += i < 20 ? 1e9 : 0; },
      [](int i, Values& row) {
        for (double& a : row) a *= i < 20 ? 0 : 1e-15;
        row[i] += i < 20 ? 1 : 0;
      },
      [&](int i, Values& row) {
        for (double& a : row) a *= std::pow(1e3, exponents[i]);
      }};
  std::vector<Request> requests = each_backend();
  requests.push_back(asking({}, Method::gmres, Preconditioning::jacobi));

  for (std::size_t k = 0; k < scalings.size(); ++k) {
    Dense A = diffusion(20);
    for (int i = 0; i < 400; ++i) scalings[k](i, A[i]);
    for (const Request& request : requests) {
      const Trial trial(distributed(A), times(A, expected), request);

      EXPECT_TRUE(trial.result.converged()) << k << trial.text;
      EXPECT_LT(largest_difference(trial.x, expected), 1e-5) << k << trial.text;
    }
  }
}

TEST(GeneralSolver, AHierarchyThatARefreshHasOutdatedIsBuiltAnew) {
  if (!config::has_hypre) GTEST_SKIP() << "Only BoomerAMG keeps its coarse values";
  const Dense dense = diffusion(20);
  const Values answer = random_values(400, 1);
  const Matrix A = distributed(dense);
  GeneralSolver solver(A, asking(Backend::hypre, {}, Preconditioning::amg));
  const Vector x("x", A.rows.owned());
  solver.setup();

  axpby(space, 0, A.values, 10, A.values);
  solver.refresh();
  const SolveResult result = solver.solve(distributed(times(scaled(dense, 10), answer)), x, {});

  EXPECT_TRUE(result.converged()) << solver.failure();
  EXPECT_LT(result.iterations, 60);
  EXPECT_LT(largest_difference(gathered(A.rows, x), answer), 1e-4);
}

}  // namespace
}  // namespace flow3d::test
