// Ceilings on the iterations, since a broken multigrid converges too, only later.

#include <gmock/gmock.h>

#include <cmath>

#include "core/config.hpp"
#include "support/grids.hpp"

namespace flow3d::test {
namespace {

constexpr int side = 30;

Request with(Method method) { return {{Backend::kokkos, method}}; }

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
    EXPECT_LE(iterations_for(cube(side, line)), 35) << strong;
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

TEST(MultigridFallback, AMatrixThatDoesNotSuitGoesToAnotherMethodUntilItDoes) {
  for (const Request& request : {Request(), with(Method::cg)}) {
    const Matrix A = distributed(Dense{{4, 2, 0}, {2, -4, 2}, {0, 2, 4}});
    const Vector b = distributed(Values{8, 0, 16});
    const Vector x = distributed(Values(3));
    LinearSolver solver(A, make_plan_for_jacobian(request));

    solver.setup();
    solver.solve(b, x, {1e-12});

    EXPECT_LT(largest_difference(gathered(A.rows, x), {1, 2, 3}), 1e-10);
    EXPECT_FALSE(uses_own_multigrid(solver.settings()));
    EXPECT_EQ(solver.settings().backend == Backend::hypre, !request.backend && config::has_hypre);
    EXPECT_THAT(solver.fallback_reason(), testing::HasSubstr("not positive"));

    copy(space, distributed(Dense{{4, -2, 0}, {-2, 4, -2}, {0, -2, 4}}).values, A.values);
    for (int solves = 0; solver.position() > 0; ++solves) {
      ASSERT_LE(solves, 451);
      solver.refresh();
      EXPECT_TRUE(solver.solve(b, x, {1e-12}).converged());
    }
  }
}

TEST(MultigridFallback, ACgThatKeepsFailingIsSeldomTriedAgain) {
  const Circuit circuit = windy_cube(20);
  const Matrix A = circuit.matrix();
  const Vector b = distributed(circuit.times(random_values(circuit.nodes, 7)));
  const Vector x("x", b.size());
  const auto iterations_with = [&](Method method) {
    Request request = with(method);
    request.reuse = false;
    LinearSolver solver(A, make_plan_for_jacobian(request));
    int iterations = 0;
    for (int k = 0; k < 12; ++k) {
      solver.refresh();
      const SolveResult result = solver.solve(b, x, {1e-8});
      EXPECT_TRUE(result.converged());
      EXPECT_EQ(solver.settings().method, Method::bicgstab);
      iterations += result.iterations;
    }
    return iterations;
  };

  EXPECT_LE(iterations_with(Method::cg), iterations_with(Method::bicgstab) + 90);
}

TEST(MultigridFallback, NewtonsSolverStopsAtItsLimitInsteadOfTryingAllElse) {
  const Circuit circuit = rough_cube(20, 1);
  const Vector b = distributed(random_values(circuit.nodes, 7));
  Request request;
  request.max_iterations = 3;
  LinearSolver solver(circuit.matrix(), make_plan_for_jacobian(request));
  solver.setup();

  const SolveResult result = solver.solve(b, Vector("x", b.size()), {1e-8});

  EXPECT_EQ(result.reason, StopReason::iteration_limit);
  EXPECT_EQ(result.iterations, 3);
}

}  // namespace
}  // namespace flow3d::test
