// Each fast path against a plain one, and the invariants of the cycle.

#include "support/multigrid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solvers/general_solver.hpp"
#include "solvers/krylov/krylov.hpp"
#include "solvers/multigrid/coarse_solve.hpp"
#include "support/errors.hpp"

#if FLOW3D_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

namespace flow3d::test {
namespace {

using multigrid::Format;

TEST_F(Multigrid, TheCycleIsSymmetricAndPositive) {
  const auto product = [&](const Vector& u, const Vector& v) {
    return dot(space, A_.comm(), u, applied(M_, v));
  };
  for (unsigned seed = 0; seed < 4; ++seed) {
    const Vector u = random(seed);
    const Vector v = random(seed + 10);
    const double size = std::sqrt(product(u, u) * product(v, v));
    EXPECT_GT(product(u, u), 0);
    EXPECT_NEAR(product(u, v), product(v, u), 1e-5 * size);
  }
}

// If the error's propagator I - M^-1 A shrinks the worst error, M^-1 A has no eigenvalue below 0.
TEST_F(Multigrid, TheCycleAloneShrinksEveryError) {
  const Vector e = random(1);
  const Vector Ae("Ae", e.size());
  double energy = HUGE_VAL;
  for (int k = 0; k < 25; ++k) {
    multiply(A_, e, Ae);
    EXPECT_LT(dot(space, A_.comm(), e, Ae), 0.8 * energy);
    energy = dot(space, A_.comm(), e, Ae);
    axpby(space, -1, applied(M_, Ae), 1, e);
  }
}

TEST_F(Multigrid, TheStencilGivesWhatSlicedEllpackDoes) {
  multigrid::Multigrid plain(A_, {false, Format::sliced_ell});
  plain.setup();
  const Vector r = random(2);

  EXPECT_TRUE(std::holds_alternative<multigrid::Stencil>(M_.hierarchy().front().A.edges));
  EXPECT_LT(relative_distance(applied(plain, r), applied(M_, r)), 1e-4);
}

// The dense row, and any other ranks, make a border.
TEST_F(Multigrid, TheKernelsThatAreTunedForAGpuGiveWhatTheOthersDo) {
  const int well = circuit_.nodes++;
  for (int i = 0; i < well; i += 7) circuit_.connect(well, i, 1e-14);
  const Vector r = random(2);
  for (const Format format : {Format::fastest, Format::sliced_ell}) {
    std::vector<Vector> cycles;
    std::vector<Vector> solutions;
    std::vector<std::vector<std::int64_t>> couplings;
    for (const bool gpu_kernels : {false, true}) {
      Matrix A = circuit_.matrix();
      A.space.gpu_kernels = gpu_kernels;
      multigrid::Multigrid M(A, {false, format});
      M.setup();
      cycles.push_back(applied(M, r));
      M.solve_fused(Method::cg, r, solutions.emplace_back("x", r.size()), {1e-12, 5});
      couplings.emplace_back();
      for (const LevelSize& level : M.levels()) couplings.back().push_back(level.couplings);
    }
    EXPECT_EQ(couplings[0], couplings[1]);
    EXPECT_LT(relative_distance(cycles[0], cycles[1]), 1e-4);
    EXPECT_LT(relative_distance(solutions[0], solutions[1]), 1e-4);
  }
}

#if FLOW3D_HAS_CUDA
TEST_F(Multigrid, ASolveOnAnotherStreamGivesTheSameBits) {
  const Vector b = random(1);
  const auto solution_on = [&](const Space& instance) {
    Matrix A = A_;
    A.space = instance;
    const Vector x("x", b.size());
    GeneralSolver solver(A, {});
    solver.setup();
    EXPECT_TRUE(solver.solve(b, x, {}).converged());
    return to_host(x);
  };
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);

  EXPECT_TRUE(solution_on(Space(stream)) == solution_on(space));

  cudaStreamDestroy(stream);
}
#endif

TEST_F(Multigrid, AFewEntriesOffTheStencilGoToTheBorder) {
  circuit_.connect(100, 117, 1e-11);
  multigrid::Multigrid M(circuit_.matrix(), {});
  M.setup();

  EXPECT_TRUE(std::holds_alternative<multigrid::Stencil>(M.hierarchy().front().A.edges));
  EXPECT_LE(iterations_for(circuit_), 22);
}

// Inactive cells shift the offsets, and a cell with far neighbours spoils its slice.
TEST_F(Multigrid, DiagonalsGiveWhatSlicedEllpackDoesAfterSetupAndAfterRefresh) {
  if (config::has_gpu) GTEST_SKIP() << "only a CPU has diagonals";
  const auto field_grid = [](unsigned seed) {
    const auto number = [](GlobalIndex i) { return static_cast<int>(i - i / 97 - i / 1013); };
    const Circuit box = rough_cube(30, seed);
    Circuit grid{number(box.nodes - 1) + 1, {}};
    for (const auto& [i, j, value] : box.entries)
      grid.entries.push_back({number(i), number(j), value});
    for (int k = 0; k < 60; ++k) grid.connect(5000 + k / 8, 3000 + 31 * k, 1e-13 * seed);
    return grid;
  };
  circuit_ = field_grid(3);
  const Matrix A = circuit_.matrix();
  multigrid::Multigrid fast(A);
  multigrid::Multigrid plain(A, {false, Format::sliced_ell});
  fast.setup();
  plain.setup();
  ASSERT_TRUE(A.rows.owned() == 0 || fast.hierarchy().front().A.diagonals);
  ASSERT_FALSE(plain.hierarchy().front().A.diagonals);

  const Vector b = random(2);
  for (const unsigned seed : {4, 5}) {
    const Vector x("x", b.size());
    const Vector expected("expected", b.size());
    fast.solve_fused(Method::cg, b, x, {1e-12, 5});
    plain.solve_fused(Method::cg, b, expected, {1e-12, 5});
    EXPECT_LT(relative_distance(expected, x), 1e-4);
    EXPECT_LT(relative_distance(applied(plain, b), applied(fast, b)), 1e-4);

    copy(space, field_grid(seed).matrix().values, A.values);
    fast.refresh();
    plain.refresh();
  }
}

TEST_F(Multigrid, RowsInARandomOrderGetNoDiagonals) {
  std::vector<int> number(circuit_.nodes);
  std::iota(number.begin(), number.end(), 0);
  const Values luck = random_values(circuit_.nodes, 1);
  std::sort(number.begin(), number.end(), [&](int i, int j) { return luck[i] < luck[j]; });
  for (auto& [i, j, value] : circuit_.entries) std::tie(i, j) = std::pair(number[i], number[j]);
  multigrid::Multigrid M(circuit_.matrix());
  M.setup();

  EXPECT_FALSE(M.hierarchy().front().A.diagonals);
}

TEST_F(Multigrid, WideVectorsGiveTheSameBits) {
  const Vector b = random(1);
  std::vector<Values> solutions;
  for (const bool wide : {false, true}) {
    A_.space.wide_vectors = wide;
    multigrid::Multigrid M(A_);
    M.setup();
    const Vector x("x", b.size());
    M.solve_fused(Method::cg, b, x, {1e-8, 50});
    solutions.push_back(to_host(x));
  }
  EXPECT_TRUE(solutions[0] == solutions[1]);
}

TEST_F(Multigrid, ARefreshFindsRoomForEntriesThatWereZero) {
  const auto barrier = [](const Index3& cell, int /*axis*/) { return cell[1] == 15 ? 0.0 : 1.0; };
  Circuit sealed = cube(30, barrier);
  for (int i = 0; i < sealed.nodes; ++i) sealed.ground(i, 1e-3);
  copy(space, sealed.matrix().values, A_.values);
  M_.setup();

  copy(space, uniform_cube(30).matrix().values, A_.values);
  M_.refresh();

  const KrylovResult attempt =
      M_.solve_fused(Method::cg, random(1), random(2), {1e-8, 100}).value();
  EXPECT_FALSE(attempt.broke_down);
  EXPECT_LT(attempt.iterations, 60);
}

TEST_F(Multigrid, TheFusedCgGivesWhatThePlainOneDoes) {
  Workspace work(A_.rows.owned());
  const Vector b = random(1);
  const Vector plain("plain", b.size());
  const Vector fused("fused", b.size());

  const int iterations = cg(A_, M_, b, plain, {1e-9, 50}, work).iterations;

  EXPECT_NEAR(M_.solve_fused(Method::cg, b, fused, {1e-9, 50}).value().iterations, iterations, 1);
  EXPECT_LT(relative_distance(plain, fused), 1e-7);
}

TEST_F(Multigrid, ARepeatGivesTheSameBitsAndAllocatesNothing) {
  const Vector b = random(1);
  const Vector x("x", b.size());
  LinearSolver solver(A_, only());
  LinearSolver another(A_, only());
  another.setup();
  another.solve(b, x, {1e-8});
  const Values first = to_host(x);
  solver.setup();
  solver.solve(b, x, {1e-8});
  const std::size_t allocations = device::allocations();

  solver.solve(b, x, {1e-8});

  EXPECT_EQ(device::allocations(), allocations);
  EXPECT_TRUE(to_host(x) == first);
}

TEST(MultigridParts, ObjectsOnEveryRankToOneBadRow) {
  for (const auto& [last, reason] :
       {std::pair{-1.0, "not positive"}, {NAN, "not finite"}, {1e-80, "single precision"}}) {
    multigrid::Multigrid M(distributed(Dense{{2, -1, 0}, {-1, 2, 0}, {0, 0, last}}));
    M.setup();
    EXPECT_THAT(M.unsupported_reason(), HasSubstr(reason));
  }
}

TEST(MultigridParts, InvertsByBlocks) {
  constexpr int n = 3 * multigrid::dense_block;
  Dense A = random_sparse(n, n, 0.3, 8);
  Values flat;
  for (int i = 0; i < n; ++i) {
    A[i][i] = n;
    flat.insert(flat.end(), A[i].begin(), A[i].end());
  }
  const Vector matrix = to_device("matrix", flat);
  Arena arena;

  multigrid::invert_in_place(space, matrix, filled(space, "diagonal", n, n), arena);

  flat = to_host(matrix);
  Dense inverse;
  Dense identity(n, Values(n));
  for (int i = 0; i < n; ++i) {
    inverse.emplace_back(flat.begin() + i * n, flat.begin() + (i + 1) * n);
    identity[i][i] = 1;
  }
  EXPECT_LT(largest_difference(times(A, inverse), identity), 1e-14);
}

}  // namespace
}  // namespace flow3d::test
