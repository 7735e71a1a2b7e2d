#include <gtest/gtest.h>

#include "core/config.hpp"
#include "solvers/sequence_solver.hpp"
#include "support/grids.hpp"

namespace flow3d::test {
namespace {

constexpr int side = 20;

class Sequence : public testing::Test {
 protected:
  /// One more system, with this solution.
  int solve(SequenceSolver& solver, const Circuit& circuit, const Values& exact, int kind) {
    copy(circuit.matrix().values, A_.values);
    solver.update();
    const SolveResult result = solver.solve(distributed(circuit.times(exact)), x_, 1e-10, kind);
    EXPECT_TRUE(result.converged());
    EXPECT_LT(largest_difference(gathered(A_.rows, x_), exact), 1e-4);
    return result.iterations;
  }

  Values random(unsigned seed) const { return random_values(circuit_.nodes, seed); }

  static constexpr int no_guess = 9;
  Circuit circuit_ = rough_cube(side, 1);
  Matrix A_ = circuit_.matrix();
  Vector x_{"x", static_cast<std::size_t>(A_.rows.owned())};
};

TEST_F(Sequence, ASolutionInTheSpanOfEarlierOnesOfItsKindIsNearlyFree) {
  SequenceSolver solver(A_, {});
  Values mixed = random(1);
  const Values other = random(2);
  const int from_zero = solve(solver, circuit_, mixed, 0);
  solve(solver, circuit_, other, 0);
  for (std::size_t i = 0; i < mixed.size(); ++i) mixed[i] -= 3 * other[i];

  EXPECT_GE(solve(solver, circuit_, mixed, 1), from_zero - 2);
  for (int repeat = 0; repeat < 5; ++repeat)
    EXPECT_LE(solve(solver, circuit_, mixed, 0), from_zero / 3);
}

TEST_F(Sequence, KeepsAHierarchyThatServesAndRebuildsOneThatDoesNot) {
  for (const Backend backend : {Backend::kokkos, Backend::hypre}) {
    if (backend == Backend::hypre && !config::has_hypre) continue;
    SolverSettings settings;
    settings.backend = backend;
    SequenceSolver solver(A_, settings);
    const int fresh = solve(solver, circuit_, random(1), no_guess);

    solve(solver, circuit_, random(2), no_guess);
    EXPECT_EQ(solver.setups(), 1);

    const Circuit other = rough_cube(side, 2);
    for (int k = 0; k < 3; ++k) solve(solver, other, random(3), no_guess);
    EXPECT_LE(solve(solver, other, random(4), no_guess), fresh + 3);
    EXPECT_EQ(solver.setups(), 2);
  }
}

TEST_F(Sequence, ALongerTimeStepNeedsOnlyARefresh) {
  SequenceSolver solver(A_, {});
  const int fresh = solve(solver, circuit_, random(1), no_guess);
  for (Entry& entry : circuit_.entries) entry.value *= 8;

  EXPECT_NEAR(solve(solver, circuit_, random(1), no_guess), fresh, 1);
  EXPECT_EQ(solver.setups(), 1);
}

TEST_F(Sequence, WithoutReuseEachSystemStartsAfresh) {
  SolverSettings settings;
  settings.reuse = false;
  SequenceSolver solver(A_, settings);

  EXPECT_EQ(solve(solver, circuit_, random(1), 0), solve(solver, circuit_, random(1), 0));
  EXPECT_EQ(solver.setups(), 2);
}

}  // namespace
}  // namespace flow3d::test
