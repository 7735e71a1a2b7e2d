// Each fast path against a plain one, and the invariants of the cycle.

#include "solvers/multigrid/multigrid.hpp"

#include <cmath>

#include "solvers/general_solver.hpp"
#include "solvers/krylov/krylov.hpp"
#include "solvers/multigrid/coarse_solve.hpp"
#include "support/errors.hpp"
#include "support/grids.hpp"
#include "support/products.hpp"

#if FLOW3D_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

namespace flow3d::test {
namespace {

using multigrid::Format;
using multigrid::Level;

class Multigrid : public testing::Test {
 protected:
  Multigrid() { M_.setup(); }

  Vector random(unsigned seed) const { return distributed(random_values(circuit_.nodes, seed)); }

  static Vector applied(multigrid::Multigrid& M, const ConstVector& r) {
    Vector z("z", r.size());
    M.apply(r, z);
    return z;
  }

  static double relative_distance(const ConstVector& a, const Vector& b) {
    axpby(space, 1, a, -1, b);
    return norm(space, MPI_COMM_WORLD, b) / norm(space, MPI_COMM_WORLD, a);
  }

  Circuit circuit_ = rough_cube(30, 3);
  Matrix A_ = circuit_.matrix();
  multigrid::Multigrid M_{A_};
};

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

/// The entries of a host matrix's own rows.
std::vector<Entry> entries_in(const multigrid::HostMatrix& A, const Distribution& rows) {
  std::vector<Entry> entries;
  for (int i = 0; i < rows.owned(); ++i) {
    A.for_each_in(i, [&](int j, double a) {
      entries.push_back({rows.first() + i, A.halo->to_global(j), a});
    });
  }
  return entries;
}

Matrix matrix_of(const Level& level) {
  const Distribution& rows = level.A.distribution();
  std::vector<Entry> entries;
  for (const auto& [i, j, t] : entries_in(multigrid::graph_of(level.A), rows)) {
    entries.push_back({i, i, t});
    if (i != j) entries.push_back({i, j, -t});
  }
  return make_matrix(space, rows, rows, entries);
}

Matrix interpolation_between(const Level& fine, const Level& coarse) {
  const Distribution& rows = fine.A.distribution();
  const Distribution& aggregates = coarse.A.distribution();
  if (fine.transfer) {
    const auto interpolation = aggregates.total() < rows.total()
                                   ? multigrid::smoothed_interpolation
                                   : multigrid::constant_interpolation;
    return make_matrix(
        space, rows, aggregates,
        entries_in(interpolation(multigrid::graph_of(fine.A), fine.aggregation), rows));
  }
  const std::shared_ptr<const Halo>& far = fine.aggregates.far_aggregates.halo;
  std::vector<Entry> ones;
  GlobalIndex row = rows.first();
  for (const int aggregate : to_host(fine.aggregates.of)) {
    if (aggregate >= 0)
      ones.push_back({row, far ? far->to_global(aggregate) : aggregates.first() + aggregate, 1});
    ++row;
  }
  return make_matrix(space, rows, aggregates, ones);
}

/// Checks the coarse level against Kokkos Kernels' P^T A P, by their products with a vector.
void expect_galerkin(const Level& fine, const Level& coarse) {
  const Matrix expected = galerkin_product(matrix_of(fine), interpolation_between(fine, coarse));
  const Vector x = to_device("x", random_values(coarse.A.nodes, 4));
  const Vector y("y", x.size());
  multiply(expected, x, y);
  const double size = norm(space, MPI_COMM_WORLD, y);
  multiply(-1, matrix_of(coarse), x, 1, y);
  EXPECT_LT(norm(space, MPI_COMM_WORLD, y), 1e-6 * size);
}

/// Large enough for a level with smoothed interpolation, if there are several ranks.
class MultigridInDepth : public Multigrid {
 protected:
  MultigridInDepth() {
    circuit_ = rough_cube(side, 3);
    A_ = circuit_.matrix();
  }

  static constexpr int side = 48;
};

TEST_F(MultigridInDepth, EachLevelIsTheGalerkinProductAfterSetupAndAfterRefresh) {
  multigrid::Multigrid M(A_, {false, Format::sliced_ell});
  M.setup();
  for (const unsigned seed : {5, 6}) {
    const std::vector<Level>& levels = M.hierarchy();
    ASSERT_GE(levels.size(), 4);
    for (std::size_t k = 0; k + 1 < levels.size(); ++k) expect_galerkin(levels[k], levels[k + 1]);
    copy(space, rough_cube(side, seed).matrix().values, A_.values);
    M.refresh();
  }
}

// Its three matrices against the sweeps and the interpolation that they stand for.
TEST_F(MultigridInDepth, ATransferGivesWhatTwoSweepsAroundACorrectionDo) {
  if (A_.rows.ranks() == 1) GTEST_SKIP() << "one rank has no transfers";
  for (const bool gpu_kernels : {false, true}) {
    A_.space.gpu_kernels = gpu_kernels;
    multigrid::Multigrid M(A_);
    M.setup();
    applied(M, random(1));
    const Level& fine = M.hierarchy().at(3);
    const Level& coarse = M.hierarchy().at(4);
    const auto in_double = [](const Array<float>& values) {
      const std::vector<float> host = to_host(values);
      return to_device("values", Values(host.begin(), host.end()));
    };
    const Matrix A = matrix_of(fine);
    const Matrix P = interpolation_between(fine, coarse);
    const Vector x = in_double(fine.y);
    const Vector b = in_double(fine.diagonal);
    const Vector r("r", x.size());
    const Vector coarse_b = in_double(coarse.diagonal);
    const Vector restricted("restricted", coarse_b.size());
    scale_by(space, 1, x, b, 0, b);
    scale_by(space, 1, in_double(coarse.y), coarse_b, 0, coarse_b);

    residual(A, x, b, r);
    multiply(transpose(P), r, restricted);
    multiply(1, P, in_double(coarse.z), 1, x);
    residual(A, x, b, r);
    const Vector last_sweep = in_double(fine.z);
    axpby(space, -1, x, 1, last_sweep);
    scale_by(space, 1, in_double(fine.diagonal), last_sweep, 0, last_sweep);

    EXPECT_LT(relative_distance(coarse_b, restricted), 1e-5);
    EXPECT_LT(relative_distance(r, last_sweep), 1e-4);
    EXPECT_LT(coarse.A.distribution().total(), fine.A.distribution().total());
    EXPECT_EQ(M.levels().back().ranks, 1);
    EXPECT_EQ(M.levels().back().visits, 4);
  }
}

// Every level's rows are numbered from that origin too.
TEST_F(MultigridInDepth, RowsNumberedBeyond32BitsGiveTheSameSolution) {
  constexpr GlobalIndex origin = (GlobalIndex{1} << 33) - 1000;
  for (const int stride : {1, 12'007}) {  // With the second, aggregates span ranks.
    for (auto& [i, j, value] : circuit_.entries) {
      for (GlobalIndex* index : {&i, &j}) *index = *index * stride % circuit_.nodes;
    }
    const Matrix A = circuit_.matrix();
    Matrix shifted = A;
    shifted.rows = distribute(A.comm(), A.rows.owned(), origin);
    std::vector<GlobalIndex> ghosts = A.halo->ghosts();
    for (GlobalIndex& ghost : ghosts) ghost += origin;
    shifted.halo = std::make_shared<const Halo>(shifted.rows, ghosts);
    LinearSolver solver(shifted, only());
    const Vector b = random(1);
    const Vector x("x", b.size());

    solver.setup();
    const SolveResult result = solver.solve(b, x, {1e-8});

    const Vector Ax("Ax", b.size());
    multiply(A, x, Ax);
    EXPECT_LE(result.iterations, 24);
    EXPECT_LT(relative_distance(b, Ax), 1e-8);
  }
}

TEST_F(Multigrid, AggregatesSpanRanksWhereTheNumberingIsScattered) {
  for (auto& [i, j, value] : circuit_.entries) {
    for (GlobalIndex* index : {&i, &j}) *index = *index * 12'007 % circuit_.nodes;
  }
  multigrid::Multigrid M(circuit_.matrix());
  M.setup();
  const std::vector<Level>& levels = M.hierarchy();

  if (A_.rows.ranks() == 4) {
    EXPECT_TRUE(levels[0].aggregates.span_ranks());
  }
  expect_galerkin(levels[0], levels[1]);
  EXPECT_LE(iterations_for(circuit_), 24);
}

TEST_F(Multigrid, NoAggregateOfALineHasEightNodes) {
  const auto along_x = [](const Index3& /*cell*/, int axis) { return axis == 0 ? 1e4 : 1; };
  multigrid::Multigrid M(cube(32, along_x).matrix());
  M.setup();
  const multigrid::Aggregates& aggregates = M.hierarchy().front().aggregates;

  std::vector<int> sizes(aggregates.count);
  for (const int I : to_host(aggregates.of)) sizes.at(I) += 1;
  EXPECT_THAT(sizes, testing::Each(testing::Lt(8)));
}

TEST_F(Multigrid, JoinedLayersDoNotPairSidewaysOnTheSameLevel) {
  Circuit circuit{2 * 60 * 60, {}};
  for (int i = 0; i < circuit.nodes; ++i) {
    circuit.ground(i, 1e-2);
    if (i % 2 == 1) circuit.connect(i, i - 1, 1e4);
    if (i % 120 >= 2) circuit.connect(i, i - 2, 1);
    if (i >= 120) circuit.connect(i, i - 120, 1);
  }
  multigrid::Multigrid M(circuit.matrix());
  M.setup();

  EXPECT_NEAR(M.levels().at(1).rows, 60 * 60, 3);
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
