// The levels of the hierarchy: their aggregates, their matrices and the transfers between them.

#include "support/errors.hpp"
#include "support/multigrid.hpp"
#include "support/products.hpp"

namespace flow3d::test {
namespace {

using multigrid::Format;
using multigrid::Level;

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

}  // namespace
}  // namespace flow3d::test
