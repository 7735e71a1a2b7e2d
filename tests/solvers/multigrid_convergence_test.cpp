// Ceilings on the iterations, since a broken multigrid converges too, only later.

#include <gtest/gtest.h>

#include <cmath>

#include "core/config.hpp"
#include "support/grids.hpp"

namespace flow3d::test {
namespace {

constexpr int side = 30;

SolverSettings with(Method method) {
  SolverSettings settings;
  settings.method = method;
  return settings;
}

/// Upwind transport along x and y, at this Peclet number in a cell.
Circuit windy_cube(double peclet) {
  Circuit circuit = uniform_cube(side);
  for (int i = 0; i < circuit.nodes; ++i) {
    circuit.ground(i, 2 * peclet);
    if (i % side > 0) circuit.entries.push_back({i, i - 1, -peclet});
    if (i / side % side > 0) circuit.entries.push_back({i, i - side, -peclet});
  }
  return circuit;
}

TEST(MultigridConvergence, OnAUniformCubeOfAnySize) {
  for (const int n : {2, 13, 24}) EXPECT_LE(iterations_for(uniform_cube(n)), 18) << n;
}

TEST(MultigridConvergence, WithCoarseLevelsThatSpanRanks) {
  EXPECT_LE(iterations_for(rough_cube(50, 1)), 22);
}

TEST(MultigridConvergence, WithIslandsAtAContrastOf1e8) {
  const auto islands = [](const Index3& cell, int /*axis*/) {
    return cell[0] % 7 > 2 && cell[1] % 7 > 2 && cell[2] % 7 > 2 ? 1e8 : 1;
  };
  for (const int n : {side, 48}) EXPECT_LE(iterations_for(cube(n, islands), {}, 1e-13), 60) << n;
}

TEST(MultigridConvergence, AtAnAnisotropyOf1e4) {
  for (int strong = 0; strong < 3; ++strong) {
    const auto line = [&](const Index3& /*cell*/, int axis) { return axis == strong ? 1e4 : 1; };
    const auto plane = [&](const Index3& /*cell*/, int axis) { return axis == strong ? 1 : 1e4; };
    EXPECT_LE(iterations_for(cube(side, line)), 75) << strong;
    EXPECT_LE(iterations_for(cube(side, plane)), 26) << strong;
  }
}

TEST(MultigridConvergence, WithInactiveCellsKeptOrRemoved) {
  const Values luck = random_values(side * side * side, 2);
  const auto active = [&](GlobalIndex i) { return luck[i] > -0.5; };
  std::vector<int> number;
  Circuit kept{side * side * side, {}};
  Circuit removed;
  for (int i = 0; i < kept.nodes; ++i) {
    number.push_back(removed.nodes);
    kept.ground(i, active(i) ? 1e-4 : 1);
    if (active(i)) removed.ground(removed.nodes++, 1e-4);
  }
  for (const auto& [i, j, value] : uniform_cube(side).entries) {
    if (i >= j || !active(i) || !active(j)) continue;
    kept.connect(static_cast<int>(i), static_cast<int>(j), -value);
    removed.connect(number[i], number[j], -value);
  }

  EXPECT_LE(iterations_for(kept), 22);
  EXPECT_LE(iterations_for(removed), 22);
}

TEST(MultigridConvergence, WithAFewVeryLongRows) {
  Circuit circuit = uniform_cube(side);
  const int cells = circuit.nodes;
  for (const auto& [every, index] : {std::pair{1, 1e-3}, {7, 0.1}, {side * side / 4, 100.0}}) {
    for (int i = 0; i < cells; i += every) circuit.connect(circuit.nodes, i, index);
    ++circuit.nodes;
  }
  EXPECT_LE(iterations_for(circuit), 22);
}

TEST(MultigridConvergence, OnAClosedCubeWhoseSourcesBalance) {
  EXPECT_LE(
      iterations_for(cube(
          side, [](const Index3& cell, int /*axis*/) { return 1.1 + std::sin(cell[1]); }, true)),
      22);
}

TEST(MultigridConvergence, WhereStorageDominates) {
  Circuit circuit = uniform_cube(side);
  for (int i = 0; i < circuit.nodes; ++i) circuit.ground(i, 100);
  EXPECT_LE(iterations_for(circuit), 6);
}

TEST(MultigridConvergence, CgToleratesASlightAsymmetry) {
  EXPECT_LE(iterations_for(windy_cube(0.002)), 20);
}

TEST(MultigridConvergence, OtherMethodsTakeAStrongOneAndCgGivesWayToThem) {
  const Circuit circuit = windy_cube(20);
  EXPECT_LE(iterations_for(circuit, with(Method::gmres)), 30);
  EXPECT_LE(iterations_for(circuit, with(Method::bicgstab)), 20);
  EXPECT_LE(iterations_for(circuit, with(Method::cg)), 80);
}

TEST(MultigridConvergence, AMatrixThatDoesNotSuitGoesToAnotherMethodUntilItDoes) {
  for (const bool either_backend : {false, true}) {
    const Matrix A = distributed(Dense{{4, 2, 0}, {2, 4, 2}, {0, 2, 4}});
    const Vector x = distributed(Values(3));
    SolverSettings settings;
    settings.either_backend = either_backend;
    LinearSolver solver(A, settings);

    solver.setup();
    solver.solve(distributed(Values{8, 16, 16}), x, 1e-12);

    EXPECT_LT(largest_difference(gathered(A.rows, x), {1, 2, 3}), 1e-10);
    EXPECT_FALSE(uses_own_multigrid(solver.settings()));
    EXPECT_EQ(solver.settings().backend == Backend::hypre, either_backend && config::has_hypre);

    copy(distributed(Dense{{4, -2, 0}, {-2, 4, -2}, {0, -2, 4}}).values, A.values);
    solver.refresh();
    EXPECT_TRUE(uses_own_multigrid(solver.settings()));
  }
}

}  // namespace
}  // namespace flow3d::test
