#include <gtest/gtest.h>

#include "core/config.hpp"
#include "solvers/initial_guess.hpp"
#include "solvers/linear_solver.hpp"
#include "support/grids.hpp"

namespace flow3d::test {
namespace {

constexpr int side = 20;

class Reuse : public testing::Test {
 protected:
  /// One more system, with this solution.
  int solve(LinearSolver& solver, const Circuit& circuit, const Values& exact,
            InitialGuess* guess = nullptr) {
    copy(space, circuit.matrix().values, A_.values);
    solver.refresh();
    const Vector b = distributed(circuit.times(exact));
    const bool has_guess = guess != nullptr && guess->find(b, x_);
    const SolveResult result =
        solver.solve(b, x_, {1e-10, has_guess ? Start::from_x : Start::from_zero});
    if (guess != nullptr && result.iterations > 0) guess->remember(x_);
    EXPECT_TRUE(result.converged());
    EXPECT_LT(largest_difference(gathered(A_.rows, x_), exact), 1e-4);
    return result.iterations;
  }

  Values random(unsigned seed) const { return random_values(circuit_.nodes, seed); }

  Circuit circuit_ = rough_cube(side, 1);
  Matrix A_ = circuit_.matrix();
  Vector x_{"x", static_cast<std::size_t>(A_.rows.owned())};
};

TEST_F(Reuse, ASolutionInTheSpanOfEarlierOnesIsNearlyFree) {
  LinearSolver solver(A_, only());
  InitialGuess guess(A_);
  Values mixed = random(1);
  const Values other = random(2);
  const int from_zero = solve(solver, circuit_, mixed, &guess);
  solve(solver, circuit_, other, &guess);
  for (std::size_t i = 0; i < mixed.size(); ++i) mixed[i] -= 3 * other[i];

  EXPECT_GE(solve(solver, circuit_, mixed), from_zero - 2);
  for (int repeat = 0; repeat < 5; ++repeat)
    EXPECT_LE(solve(solver, circuit_, mixed, &guess), from_zero / 3);
}

TEST_F(Reuse, KeepsAHierarchyThatServesAndRebuildsOneThatDoesNot) {
  for (const Backend backend : {Backend::kokkos, Backend::hypre}) {
    if (backend == Backend::hypre && !config::has_hypre) continue;
    SolverSettings settings;
    settings.backend = backend;
    LinearSolver solver(A_, only(settings));
    const int fresh = solve(solver, circuit_, random(1));

    solve(solver, circuit_, random(2));
    EXPECT_EQ(solver.setups(), 1);

    const Circuit other = rough_cube(side, 2);
    for (int k = 0; k < 3; ++k) solve(solver, other, random(3));
    EXPECT_LE(solve(solver, other, random(4)), fresh + 3);
    EXPECT_EQ(solver.setups(), 2);
  }
}

TEST_F(Reuse, ALongerTimeStepNeedsOnlyARefresh) {
  LinearSolver solver(A_, only());
  const int fresh = solve(solver, circuit_, random(1));
  for (Entry& entry : circuit_.entries) entry.value *= 8;

  EXPECT_NEAR(solve(solver, circuit_, random(1)), fresh, 1);
  EXPECT_EQ(solver.setups(), 1);
}

TEST_F(Reuse, WithoutItEachSystemIsSetUp) {
  SolverPlan plan = only();
  plan.reuse = false;
  LinearSolver solver(A_, plan);

  EXPECT_EQ(solve(solver, circuit_, random(1)), solve(solver, circuit_, random(1)));
  EXPECT_EQ(solver.setups(), 2);
}

}  // namespace
}  // namespace flow3d::test
