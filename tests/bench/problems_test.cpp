
#include "bench/problems.hpp"

#include <numeric>

#include "solvers/linear_solver.hpp"
#include "support/dense.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/grids.hpp"

namespace flow3d::test {
namespace {

Values solution_of(const std::string& name) {
  const bench::Problem problem = bench::make_problem(bench::parse_problem(name), {});
  const Vector x("x", problem.b.size());
  LinearSolver solver(problem.A, only());
  solver.setup();
  EXPECT_TRUE(solver.solve(problem.b, x, {1e-13}).converged());
  return to_host(x);
}

TEST(Problems, PoissonOnEightCellsIsAThirdThroughout) {
  EXPECT_LT(largest_difference(solution_of("poisson-2"), Values(8, 1.0 / 3)), 1e-12);
}

TEST(Problems, OneCellBetweenItsFacesHasTheMeanPressure) {
  EXPECT_NEAR(solution_of("channels-1").at(0), 0.5, 1e-12);
}

TEST(Problems, RenumberingOnlyMovesTheSolution) {
  Values natural = solution_of("channels-14");
  Values renumbered = solution_of("channels-14-rcm");
  EXPECT_GT(largest_difference(natural, renumbered), 0.1);

  std::sort(natural.begin(), natural.end());
  std::sort(renumbered.begin(), renumbered.end());
  EXPECT_LT(largest_difference(natural, renumbered), 1e-7);
}

TEST(Problems, TetrahedraFillTheirBox) {
  const WholeMesh grid = bench::cut_into_tetrahedra(bench::channel_rock(7), "tets");
  const Values volume = volumes_of(grid);
  const std::vector<int> neighbours = connect(grid).across.values;

  EXPECT_NEAR(std::accumulate(volume.begin(), volume.end(), 0.0), 343 * 400, 1e-7);
  EXPECT_EQ(std::count(neighbours.begin(), neighbours.end(), no_neighbour), 6 * 49 * 2);
  EXPECT_FALSE(std::is_sorted(grid.id.begin(), grid.id.end()));
  EXPECT_THAT(solution_of("tets-7"), testing::Each(AllOf(testing::Gt(0), testing::Lt(1))));
}

TEST(Problems, BadNamesAndDataAreRefused) {
  for (const char* name : {"poisson", "poisson-0", "spe10-x", "rcm", "", "cube-8"}) {
    EXPECT_THAT(error_from([&] { bench::parse_problem(name); }), HasSubstr("there is no problem"));
  }
  const Scratch folder;
  const auto read = [&] { bench::spe10_rock(folder.path(), 1); };
  folder.write("spe10_kx.txt.xz", "\xFD\x37zXZ and no more");
  EXPECT_THAT(error_from(read), HasSubstr("damaged or cut short"));
  folder.write("spe_perm.dat", "1 2\r\n3");
  EXPECT_THAT(error_from(read), HasSubstr("has 3 numbers"));
}

}  // namespace
}  // namespace flow3d::test
