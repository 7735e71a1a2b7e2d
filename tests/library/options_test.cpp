// The public library's preconditioner, goals and hints.

#include <array>
#include <numeric>

#include "rod.hpp"

namespace flow3d::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Values = std::vector<double>;

double dot(const Values& x, const Values& y) {
  double sum = std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return sum;
}

Values sum_of(double a, const Values& x, double b, Values y) {
  for (std::size_t i = 0; i < y.size(); ++i) y[i] = a * x[i] + b * y[i];
  return y;
}

double distance(const Values& x, const Values& y) {
  const Values difference = sum_of(1, x, -1, y);
  return std::sqrt(dot(difference, difference) / dot(y, y));
}

Values wave(const Rod<>& rod, double frequency) {
  Values v(rod.b.size());
  for (std::size_t i = 0; i < v.size(); ++i)
    v[i] = std::cos(frequency * (rod.first + static_cast<int>(i)));
  return v;
}

Values applied(Solver& solver, const Values& r, std::optional<Stream> stream = std::nullopt) {
  Values z(r.size());
  solver.apply(on_host(r), on_host(z), stream);
  return z;
}

/// Its ends are closed, so that its rows sum to 0. Row i is multiplied by 1 + growth i.
Rod<> closed_rod(int n, double growth) {
  Rod rod(n);
  for (int row = 0; row < static_cast<int>(rod.b.size()); ++row) {
    const int i = rod.first + row;
    for (int k = rod.offsets[row]; k < rod.offsets[row + 1]; ++k) {
      if (rod.columns[k] == i && (i == 0 || i == n - 1)) rod.values[k] = 1;
      rod.values[k] *= 1 + growth * i;
    }
  }
  return rod;
}

std::vector<SolverOptions> each_method() {
  std::vector<SolverOptions> all;
  for (const char* method : {"cg", "gmres", "bicgstab"}) {
    all.push_back(options_named("kokkos", method, "auto"));
#ifdef WITH_HYPRE
    all.push_back(options_named("hypre", method, ""));
#endif
  }
  return all;
}

TEST(Apply, IsLinearSymmetricAndOfTheMatrixsSign) {
  for (const double sign : {1, -1}) {
    Rod rod(5000);
    for (double& value : rod.values) value *= sign;
    Solver solver(rod.csr());
    solver.setup();
    const Values u = wave(rod, 0.001);
    const Values v = wave(rod, 0.0023);
    const Values Mu = applied(solver, u);
    const Values Mv = applied(solver, v, Stream{});

    EXPECT_LT(distance(applied(solver, sum_of(3, u, -7, v)), sum_of(3, Mu, -7, Mv)), 1e-4);
    EXPECT_NEAR(dot(u, Mv) / dot(v, Mu), 1, 1e-4);
    EXPECT_GT(sign * dot(u, Mu), 1e4 * dot(u, u));  // A smoother alone gives about dot(u, u).
    EXPECT_TRUE(solver.is_symmetric());
  }
}

TEST(Apply, FollowsTheValuesAfterARefresh) {
  for (const SolverOptions& options : each_method()) {
    Rod rod(5000);
    Solver solver(rod.csr(), options);
    solver.setup();
    const Values before = applied(solver, rod.b);

    for (double& value : rod.values) value *= 8;
    solver.refresh();

    // On a GPU, BoomerAMG coarsens differently each time.
    EXPECT_LT(distance(applied(solver, sum_of(8, rod.b, 0, rod.b)), before),
              uses_gpu() ? 0.9 : 1e-4);
  }
}

TEST(Apply, TakesVectorsOfAnySize) {
  Rod rod(5000);
  Solver solver(rod.csr());
  solver.setup();
  const Values u = wave(rod, 0.001);
  const Values Mu = applied(solver, u);

  for (const double factor : {0.0, 0x1p-700, 0x1p-150, 0x1p150, 0x1p700})
    EXPECT_EQ(applied(solver, sum_of(factor, u, 0, u)), sum_of(factor, Mu, 0, Mu)) << factor;
}

TEST(Apply, ARankWithAWrongVectorLeavesNoOtherWaiting) {
  Rod rod(5000);
  Solver solver(rod.csr());
  EXPECT_THAT(refusal([&] { applied(solver, rod.b); }), HasSubstr("call setup() first"));
  solver.setup();

  if (is_last_rank()) {
    EXPECT_THAT(refusal([&] { applied(solver, {1, 2}); }), HasSubstr("r has 2 elements"));
  } else {
    EXPECT_THAT(applied(solver, rod.b), testing::Each(testing::IsNan()));
  }
  rod.expect_solved_by(solver);
}

TEST(Apply, IsRefusedWhereThereIsNoPreconditioner) {
  Rod rod(50);
  if (is_last_rank()) rod.values.back() = 0;
  Solver solver(rod.csr());
  solver.setup();

  EXPECT_THAT(refusal([&] { applied(solver, rod.b); }), HasSubstr("has no preconditioner"));
}

TEST(Goals, SeveralRightHandSidesGiveWhatEachDoes) {
  Rod rod(3000);
  Solver solver(rod.csr());
  solver.setup();
  const std::vector<Values> each{rod.b, Values(rod.b.size()), wave(rod, 0.1)};
  Values b;
  Values expected;
  for (const Values& one : each) {
    ASSERT_TRUE(solver.solve(on_host(one), on_host(rod.x)).converged());
    b.insert(b.end(), one.begin(), one.end());
    expected.insert(expected.end(), rod.x.begin(), rod.x.end());
  }
  Values x(b.size(), 7);

  const std::vector<SolveResult> results = solver.solve(3, on_host(b), on_host(x));

  ASSERT_EQ(results.size(), 3);
  EXPECT_EQ(x, expected);
  EXPECT_EQ(results[1].iterations, 0);
  if (is_last_rank()) b.back() = NAN;
  EXPECT_THAT(refusal([&] { static_cast<void>(solver.solve(3, on_host(b), on_host(x))); }),
              HasSubstr("for right-hand side 2, "));
  EXPECT_THAT(refusal([&] { static_cast<void>(solver.solve(2, on_host(b), on_host(x))); }),
              HasSubstr("for 2 vectors"));
}

TEST(Goals, EitherToleranceIsEnough) {
  Rod rod(2500);  // |b| = 50
  Solver solver(rod.csr());
  solver.setup();
  const auto solve = [&](double relative, double absolute) {
    return solver.solve(on_host(rod.b), on_host(rod.x), {relative, Start::from_zero, {}, absolute});
  };
  const SolveResult loose = solve(1e-3, 0);

  for (const double relative : {0.0, 1e-8}) {
    const SolveResult result = solve(relative, 50e-3);
    EXPECT_TRUE(result.converged());
    EXPECT_LE(result.residual, 1e-3);
    EXPECT_LE(result.iterations, loose.iterations);
  }
  EXPECT_EQ(solve(1e-3, 1e-20).iterations, loose.iterations);
  const SolveResult at_once = solve(1e-8, 51);
  EXPECT_TRUE(at_once.converged());
  EXPECT_EQ(dot(rod.x, rod.x), 0);
  // On this rod, rounding may happen to leave no residual at all.
  const SolveResult tightest = solve(0, 1e-300);
  EXPECT_EQ(tightest.converged(), tightest.residual == 0);
  EXPECT_THAT(refusal([&] { solve(1e-8, -1); }), HasSubstr("the absolute tolerance is -1"));
}

TEST(Goals, TheCallbackSeesEachIteration) {
  for (const SolverOptions& options : each_method()) {
    for (const double sign : {1, -1}) {
      Rod rod(3000);
      for (double& value : rod.values) value *= sign;
      Solver solver(rod.csr(), options);
      solver.setup();
      Values residuals;
      Goal goal;
      goal.callback = [&](int iteration, double residual) {
        residuals.push_back(residual);
        EXPECT_EQ(iteration, residuals.size());
        return true;
      };

      const SolveResult result = solver.solve(on_host(rod.b), on_host(rod.x), goal);

      ASSERT_TRUE(result.converged());
      ASSERT_EQ(residuals.size(), result.iterations);
      EXPECT_LT(residuals.back(), 1e-7);
      EXPECT_GT(residuals.front(), 1e-3);
    }
  }
}

TEST(Goals, OneRanksCallbackStopsAllAtThatIterate) {
  for (const SolverOptions& options : each_method()) {
    Rod rod(3000);
    Solver solver(rod.csr(), options);
    solver.setup();
    double seen = 0;
    Goal goal;
    goal.callback = [&](int iteration, double residual) {
      seen = residual;
      return iteration < 2 || !is_last_rank();
    };

    const SolveResult result = solver.solve(on_host(rod.b), on_host(rod.x), goal);

    EXPECT_EQ(result.reason, StopReason::stopped);
    EXPECT_EQ(result.iterations, 2);
    if (options.backend == Backend::hypre) {
      EXPECT_NEAR(result.residual / seen, 1, 1e-3);
    }
    EXPECT_GT(dot(rod.x, rod.x), 0);
    EXPECT_THAT(rod.expect_solved_by(solver).warnings, testing::IsEmpty());
  }
}

TEST(Goals, WhatACallbackThrowsReachesItsCaller) {
  Rod rod(3000);
  Solver solver(rod.csr());
  solver.setup();
  Goal goal;
  const auto solve = [&] { return solver.solve(on_host(rod.b), on_host(rod.x), goal).reason; };

  goal.callback = [](int /*iteration*/, double /*residual*/) {
    if (is_last_rank()) throw std::domain_error("the caller's own");
    return true;
  };
  if (is_last_rank()) {
    EXPECT_THROW(solve(), std::domain_error);
  } else {
    EXPECT_EQ(solve(), StopReason::stopped);
  }
  goal.callback = [&](int /*iteration*/, double /*residual*/) {
    solver.setup();
    return true;
  };
  EXPECT_THAT(refusal(solve), HasSubstr("a callback must not use"));
  rod.expect_solved_by(solver);
}

TEST(Goals, ProjectionLeavesOutWhatHasNoSolution) {
  for (const double growth : {0.0, 0.01}) {
    Rod rod = closed_rod(600, growth);
    Values left_null = rod.b;
    Values consistent(rod.b.size());
    for (std::size_t row = 0; row < rod.b.size(); ++row) {
      const int i = rod.first + static_cast<int>(row);
      left_null[row] = 1 / (1 + growth * i);
      consistent[row] = (i == 0 ? -1 : i == 599 ? 1 : 0) / left_null[row];
      rod.b[row] = i - 299.5;  // The solution with a mean of 0.
    }
    const Values b = sum_of(1, consistent, 0.3, left_null);
    Solver solver(rod.csr());
    solver.setup();
    Goal goal;
    goal.project = true;

    const SolveResult result = solver.solve(on_host(b), on_host(rod.x), goal);

    EXPECT_TRUE(result.converged()) << solver.explanation();
    EXPECT_LT(distance(rod.x, rod.b), 1e-6);
    EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("has no solution and was left out")));
    EXPECT_THAT(solver.solve(on_host(consistent), on_host(rod.x), goal).warnings,
                testing::IsEmpty());
    if (growth > 0) continue;
    EXPECT_TRUE(solver.solve(on_host(left_null), on_host(rod.x), goal).converged());
    EXPECT_EQ(dot(rod.x, rod.x), 0);
  }
}

TEST(Hints, IndicesMayCountFromOne) {
  Rod rod(300);
  for (int& offset : rod.offsets) ++offset;
  for (int& column : rod.columns) ++column;
  Csr A = rod.csr();
  A.first_index = 1;
  Solver solver(A);
  solver.setup();
  rod.expect_solved_by(solver);

  if (is_last_rank()) rod.columns.back() = 0;
  EXPECT_THAT(refusal([&] { Solver{A}; }), HasSubstr("row 300 has the column 0"));
}

/// A truss of squares with both diagonals, clamped at one end. Each node has two unknowns.
struct Beam {
  static constexpr int length = 240, height = 6;

  Beam() {
    const auto start = [](int rank) { return length * rank / ranks_in(MPI_COMM_WORLD); };
    const int rank = rank_in(MPI_COMM_WORLD);
    for (int row = 2 * height * start(rank); row < 2 * height * start(rank + 1); ++row) {
      const int i = row / 2 / height;
      const int j = row / 2 % height;
      add_row(i, j, row % 2);
      along.push_back(row % 2 == 0 ? 1 : 0);
      across.push_back(row % 2);
      rotation.push_back(row % 2 == 0 ? -j : i);
    }
  }

  void add_row(int i, int j, int unknown) {
    std::array<double, 2> own{};
    for (int k = 0; k < 9; ++k) {
      const std::array d{k / 3 - 1, k % 3 - 1};
      if (k == 4 || i + d[0] == length || j + d[1] < 0 || j + d[1] == height) continue;
      for (int other = 0; other < 2; ++other) {
        const double stiffness = d[unknown] * d[other] / (k % 2 == 0 ? 2.0 : 1.0);
        own[other] += stiffness;
        if (i + d[0] < 0) continue;
        columns.push_back(2 * ((i + d[0]) * height + j + d[1]) + other);
        values.push_back(-stiffness);
      }
    }
    for (int other = 0; other < 2; ++other) {
      columns.push_back(2 * (i * height + j) + other);
      values.push_back(own[other]);
    }
    offsets.push_back(static_cast<int>(columns.size()));
  }

  std::vector<int> offsets{0}, columns;
  Values values, along, across, rotation;
};

TEST(Hints, RigidBodyModesCutBoomerAmgsIterationsOrElseAreReportedUnused) {
  const Beam beam;
  SolverOptions options;
  options.block_size = 2;
  Solver solver({on_host(beam.offsets), on_host(beam.columns), on_host(beam.values)}, options);
  Values modes = beam.along;
  for (const Values* mode : {&beam.rotation, &beam.across})
    modes.insert(modes.end(), mode->begin(), mode->end());
  Values x(beam.across.size());
  const auto solve = [&] {
    solver.setup();
    return solver.solve(on_host(beam.across), on_host(x), {1e-6});
  };
  const SolveResult without = solve();
  const Values first = x;

  solver.set_near_null_space(3, on_host(modes));
  const SolveResult with = solve();

  ASSERT_TRUE(without.converged() && with.converged()) << solver.explanation();
  EXPECT_LT(distance(x, first), 1e-5);
#ifdef WITH_HYPRE
  EXPECT_THAT(solver.explanation(), HasSubstr("for 2 unknowns at each node"));
  if (!uses_gpu()) {
    EXPECT_LT(with.iterations, without.iterations / 2) << solver.explanation();
    return;
  }
#endif
  EXPECT_THAT(with.warnings, testing::Contains(HasSubstr("near-null vectors are not used")));
}

TEST(Hints, WrongOnesAreRefused) {
  const Rod rod(61);
  SolverOptions options;
  options.block_size = 2;

  EXPECT_THAT(refusal([&] { Solver(rod.csr(), options); }),
              HasSubstr("no multiple of the block size 2"));
  EXPECT_THAT(refusal([&] { Solver(rod.csr()).set_near_null_space(2, on_host(rod.b)); }),
              HasSubstr("for 2 vectors"));
  EXPECT_THAT(refusal([] { options_named("", "minres", ""); }),
              HasSubstr("there is no method 'minres'; give auto, cg, gmres"));
}

}  // namespace
}  // namespace flow3d::test
