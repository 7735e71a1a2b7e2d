// The kinds of matrix that users bring, with the default settings and a known answer.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <cmath>
#include <utility>

#include "core/config.hpp"
#include "solvers/general_solver.hpp"
#include "support/grids.hpp"

namespace flow3d::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr int side = 30;

struct Outcome {
  int iterations;
  std::string notes;
  std::vector<LevelSize> levels;
};

Values smooth_field(int nodes) {
  Values x(nodes);
  for (int i = 0; i < nodes; ++i) x[i] = 1 + std::sin(5.0 * i / nodes);
  return x;
}

Outcome solve_with(GeneralSolver& solver, const Circuit& circuit, const Values& answer,
                   double tolerance = 1e-9) {
  const Vector x = distributed(Values(answer.size()));
  const SolveResult result = solver.solve(distributed(circuit.times(answer)), x, {tolerance});
  const std::string notes = fmt::format("{}", fmt::join(solver.notes(), "\n"));
  EXPECT_TRUE(result.converged()) << solver.failure();
  EXPECT_LT(largest_difference(gathered(uneven(circuit.nodes), x), answer), 1e-4) << notes;
  return {result.iterations, notes, solver.levels()};
}

Outcome solve(const Circuit& circuit) {
  GeneralSolver solver(circuit.matrix(), {});
  solver.setup();
  return solve_with(solver, circuit, smooth_field(circuit.nodes));
}

void expect_own_multigrid(const Outcome& outcome, int most_iterations) {
  EXPECT_THAT(outcome.notes, AllOf(HasSubstr("aggregation multigrid"), Not(HasSubstr("left"))));
  EXPECT_LE(outcome.iterations, most_iterations) << outcome.notes;
}

/// Divides each row and each column by a power of its diagonal entry.
Circuit scaled(Circuit circuit, double row_power, double column_power) {
  Values d(circuit.nodes);
  for (const auto& [i, j, value] : circuit.entries) d[i] += i == j ? value : 0;
  for (auto& [i, j, value] : circuit.entries)
    value /= std::pow(d[i], row_power) * std::pow(d[j], column_power);
  return circuit;
}

/// Of the stiffness or the mass matrix of a line of n nodes.
double line_entry(bool stiffness, int i, int j, int n, bool held) {
  const int elements = (i > 0 || held ? 1 : 0) + (i + 1 < n ? 1 : 0);
  if (stiffness) return i == j ? elements : -1.0;
  return i == j ? elements / 3.0 : 1.0 / 6;
}

/// Multilinear elements on a box with a coefficient for each axis, held at 0 before its face x = 0.
Circuit multilinear(const Index3& nodes, const Vec3& k) {
  const Piece box{{}, nodes};
  Circuit circuit{nodes[0] * nodes[1] * nodes[2], {}};
  for (int i = 0; i < circuit.nodes; ++i) {
    const Index3 at{i % nodes[0], i / nodes[0] % nodes[1], i / nodes[0] / nodes[1]};
    for (int m = 0; m < 27; ++m) {
      const Index3 to{at[0] + m % 3 - 1, at[1] + m / 3 % 3 - 1, at[2] + m / 9 - 1};
      const auto is_outside = [&](int c) { return to[c] < 0 || to[c] >= nodes[c]; };
      if (is_outside(0) || is_outside(1) || is_outside(2)) continue;
      double value = 0;
      for (int axis = 0; axis < 3; ++axis) {
        double term = k[axis];
        for (int c = 0; c < 3; ++c) term *= line_entry(c == axis, at[c], to[c], nodes[c], c == 0);
        value += term;
      }
      circuit.entries.push_back({i, box.index_of(to), value});
    }
  }
  return circuit;
}

TEST(MultigridKinds, AScalingOfTheRowsOrTheColumnsIsUndone) {
  const Circuit rock = rough_cube(side, 1);
  for (const auto& [rows, columns, words] : {std::tuple{1.0, 0.0, "rescaled rows,"},
                                             {0.0, 1.0, "rescaled columns,"},
                                             {0.5, 0.5, "rescaled rows and columns"},
                                             {0.7, 0.3, "rescaled rows and columns"}}) {
    const Outcome outcome = solve(scaled(rock, rows, columns));
    expect_own_multigrid(outcome, 35);
    EXPECT_THAT(outcome.notes, HasSubstr(words));
  }
  EXPECT_THAT(solve(rock).notes, Not(HasSubstr("rescaled")));
}

/// A cube with a conductance for each axis, and upwind flow along x, which is held at 0 upstream.
Circuit box_with_flow(const Vec3& t, double flow) {
  Circuit circuit{side * side * side, {}};
  for (int i = 0; i < circuit.nodes; ++i) {
    circuit.ground(i, flow + (i % side == 0 ? 2 * t[0] : 0));
    if (i % side > 0) circuit.entries.push_back({i, i - 1, -flow});
    for (int axis = 0, step = 1; axis < 3; ++axis, step *= side) {
      if (i / step % side > 0) circuit.connect(i, i - step, t[axis]);
    }
  }
  return circuit;
}

TEST(MultigridKinds, ThinLayersScaledToAUnitDiagonal) {
  expect_own_multigrid(solve(scaled(box_with_flow({1, 1, 1e4}, 0), 0.5, 0.5)), 35);
}

// The levels of the compartments leave almost no residual.
TEST(MultigridKinds, ScaledRowsBehindTightBarriers) {
  Circuit circuit{side * side * side, {}};
  Values answer(circuit.nodes);
  for (int i = 0; i < circuit.nodes; ++i) {
    answer[i] = std::sin(0.08 * (i % side));
    circuit.ground(i, i % side == 0 ? 2 : 0);
    for (int step = 1; step < circuit.nodes; step *= side) {
      const bool is_barrier = i % 6 == 3 || (step == 1 && i % 6 == 4);
      if (i / step % side > 0) circuit.connect(i, i - step, is_barrier ? 1e-8 : 1);
    }
  }
  circuit = scaled(circuit, 1, 0);
  GeneralSolver solver(circuit.matrix(), {});
  solver.setup();

  expect_own_multigrid(solve_with(solver, circuit, answer, 1e-8), 40);
}

// Conductive inclusions, scaled to a unit diagonal. A residual of 1e-8 allows an error of 8%.
TEST(MultigridKinds, AFallbackRefinesTheErrorThatItsResidualHides) {
  constexpr int across = 80;
  const auto k = [](int i) { return i % 10 >= 5 && i / across % 10 >= 5 ? 1e8 : 1; };
  Circuit circuit{across * across, {}};
  for (int i = 0; i < circuit.nodes; ++i) {
    circuit.ground(i, i < across ? 2 : 0);
    for (const int step : {1, across}) {
      if (i / step % across > 0) circuit.connect(i, i - step, 2 / (1 / k(i) + 1 / k(i - step)));
    }
  }
  Values answer(circuit.nodes);
  for (const auto& [i, j, value] : circuit.entries) answer[i] += i == j ? value : 0;
  for (int i = 0; i < circuit.nodes; ++i)
    answer[i] = 5e-5 * std::sqrt(answer[i]) * std::sin(2.5 * i / circuit.nodes);
  circuit = scaled(circuit, 0.5, 0.5);
  GeneralSolver solver(circuit.matrix(), {});
  solver.setup();
  const Vector x = distributed(Values(answer.size()));

  EXPECT_TRUE(solver.solve(distributed(circuit.times(answer)), x, {1e-8}).converged());

  EXPECT_LT(largest_difference(gathered(uneven(circuit.nodes), x), answer), 1e-3)
      << fmt::format("{}", fmt::join(solver.notes(), "\n"));
}

TEST(MultigridKinds, ClosedPocketsWithScaledColumns) {
  Circuit circuit = box_with_flow({1, 1, 1}, 0);
  const int first = std::exchange(circuit.nodes, circuit.nodes + 900);
  for (int i = first; i < circuit.nodes; ++i) {
    if ((i - first) % 3 > 0) circuit.connect(i, i - 1, 1);
  }
  const Values exponents = random_values(circuit.nodes, 2);
  for (auto& [i, j, value] : circuit.entries) value *= std::exp(3 * exponents[j]);
  Values answer = smooth_field(circuit.nodes);
  for (int i = first; i < circuit.nodes; ++i) answer[i] = (i - first) % 3 - 1;  // Their mean is 0.
  GeneralSolver solver(circuit.matrix(), {});
  solver.setup();

  expect_own_multigrid(solve_with(solver, circuit, answer), 40);
}

TEST(MultigridKinds, ConvectionWithRowsOrColumnsOfAnySize) {
  const Values exponents = random_values(side * side * side, 2);
  for (const bool by_row : {true, false}) {
    Circuit circuit = box_with_flow({1, 1, 1}, 50);
    for (auto& [i, j, value] : circuit.entries) value *= std::exp(3 * exponents[by_row ? i : j]);
    expect_own_multigrid(solve(circuit), 35);
  }
}

TEST(MultigridKinds, ARefreshFindsTheNewScaling) {
  const Matrix A = scaled(rough_cube(side, 1), 1, 0).matrix();
  GeneralSolver solver(A, {});
  solver.setup();
  const Circuit next = scaled(rough_cube(side, 1), 0.5, 0);
  copy(space, next.matrix().values, A.values);

  solver.refresh();

  expect_own_multigrid(solve_with(solver, next, smooth_field(next.nodes)), 25);
}

TEST(MultigridKinds, FlatElementsWithPositiveCouplingsStayOnIt) {
  const Outcome outcome = solve(multilinear({side, side, side}, {1, 1, 25}));
  expect_own_multigrid(outcome, 30);
  EXPECT_THAT(outcome.notes, HasSubstr("large entries of that sign"));
}

// Each rank has few layers.
TEST(MultigridKinds, ThinLayersThatTheRanksCutApart) {
  constexpr int across = 110;
  constexpr int layer = across * across;
  Circuit circuit{4 * layer, {}};
  for (int i = 0; i < circuit.nodes; ++i) {
    circuit.ground(i, i % across == 0 ? 2 : 0);
    if (i % across > 0) circuit.connect(i, i - 1, 1);
    if (i % layer >= across) circuit.connect(i, i - across, 1);
    if (i >= layer) circuit.connect(i, i - layer, 1e4);
  }
  const Matrix A = circuit.matrix();
  GeneralSolver solver(A, {});
  solver.setup();
  expect_own_multigrid(solve_with(solver, circuit, smooth_field(circuit.nodes)), 35);

  for (Entry& entry : circuit.entries) entry.value *= 3;
  copy(space, circuit.matrix().values, A.values);
  solver.refresh();
  expect_own_multigrid(solve_with(solver, circuit, smooth_field(circuit.nodes)), 35);
}

TEST(MultigridKinds, AGraphWithHubsGetsFewLevels) {
  Circuit circuit{30'000, {{0, 0, 1}}};
  const Values luck = random_values(2 * circuit.nodes, 3);
  std::vector<int> ends{0};
  for (int edge = 2; edge < 2 * circuit.nodes; ++edge) {
    const int earlier = ends[static_cast<std::size_t>(
        (luck[edge] + 1) / 2 * (static_cast<double>(ends.size()) - 2 * (edge % 2)))];
    circuit.connect(edge / 2, earlier, 1);
    ends.insert(ends.end(), {edge / 2, earlier});
  }

  const Outcome outcome = solve(circuit);

  expect_own_multigrid(outcome, 25);
  GlobalIndex work = 0;
  for (const LevelSize& level : outcome.levels) work += level.couplings * level.visits;
  EXPECT_LT(work, 4 * outcome.levels.front().couplings);
}

TEST(MultigridKinds, ASystemGoesToBoomerAmgWithItsBlockSize) {
  const Dense coupling{{2, 1, 0.5}, {1, 2, 1}, {0.5, 1, 2}};
  const Circuit scalar = uniform_cube(14);
  Circuit system{3 * scalar.nodes, {}};
  for (const auto& [i, j, value] : scalar.entries) {
    for (int m = 0; m < 9; ++m)
      system.entries.push_back({3 * i + m / 3, 3 * j + m % 3, value * coupling[m / 3][m % 3]});
  }
  Arena arena;

  EXPECT_EQ(find_block_size(system.matrix(), arena), 3);
  EXPECT_EQ(find_block_size(multilinear({12, 12, 12}, {1, 1, 25}).matrix(), arena), 1);
  if (!config::has_hypre) return;
  const Outcome outcome = solve(system);
  EXPECT_THAT(outcome.notes,
              AllOf(HasSubstr("for 3 unknowns at each node"), Not(HasSubstr("left"))));
  EXPECT_LE(outcome.iterations, 40);
}

// Its largest eigenvalue is over 2.5 times the diagonal, where Jacobi weighted 0.8 diverges.
TEST(MultigridKinds, BoomerAmgsDefaultSmootherTakesAnyDefiniteMatrix) {
  if (!config::has_hypre) GTEST_SKIP() << "There is no hypre";
  const Circuit circuit = multilinear({16, 16, 16}, {1, 1, 25});
  SolverSettings on_gpu;
  on_gpu.backend = Backend::hypre;
  LinearSolver solver(circuit.matrix(), {{Candidate{adapt(on_gpu, true), "it is tested"}}});
  solver.setup();
  const Vector b = distributed(random_values(circuit.nodes, 1));

  const SolveResult result = solver.solve(b, Vector("x", b.size()), {1e-8});

  EXPECT_TRUE(result.converged());
  EXPECT_LE(result.iterations, 60);
}

// With every second unknown negated, the smooth errors are no longer constants.
TEST(MultigridKinds, ACrawlIsLeftEarly) {
  if (!config::has_hypre) GTEST_SKIP() << "There is no hypre";
  Circuit circuit{4000, {{0, 0, 1}}};
  for (int i = 1; i < circuit.nodes; ++i) circuit.connect(i, i - 1, 1);
  for (auto& [i, j, value] : circuit.entries) value = std::abs(value);
  GeneralSolver solver(circuit.matrix(), {});
  solver.setup();
  const Vector b = distributed(random_values(circuit.nodes, 1));

  EXPECT_TRUE(solver.solve(b, Vector("x", b.size()), {1e-6}).converged());

  const std::string notes = fmt::format("{}", fmt::join(solver.notes(), "\n"));
  EXPECT_THAT(notes, testing::ContainsRegex(
                         "multigrid.*\nleft +since cg ended in stagnation after 2[0-9] it"));
}

TEST(MultigridKinds, PatienceCountsTheIterationsStillNeeded) {
  const auto gives_up_at = [](double rate, std::optional<int> patience) {
    Progress progress({1e-8, 1000, patience});
    for (KrylovResult result{1, 30 * rate}; result.estimate > 1e-8 && result.iterations < 1000;
         ++result.iterations, result.estimate *= rate) {
      if (progress.is_over(result)) return result.iterations;
    }
    return 0;
  };

  EXPECT_EQ(gives_up_at(0.7, 100), 0);
  EXPECT_EQ(gives_up_at(0.9, 100), 20);
  EXPECT_EQ(gives_up_at(1.5, 100), 20);
  EXPECT_EQ(gives_up_at(1.5, std::nullopt), 0);
}

}  // namespace
}  // namespace flow3d::test
