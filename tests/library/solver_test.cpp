// The public library, in a program that owns MPI.

#include <flow3d/solver.hpp>
#include <gmock/gmock.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "rod.hpp"

namespace {

using namespace flow3d;
using namespace flow3d::test;
using testing::HasSubstr;

TEST(Library, SetsUpRefreshesAndSolves) {
  Rod rod(4000);
  Solver solver(rod.csr());

  solver.setup();
  EXPECT_GT(rod.expect_solved_by(solver).iterations, 0);
  EXPECT_EQ(rod.expect_solved_by(solver, 1, Start::from_x).iterations, 0);
  for (const double factor : {2.0, -1.0}) {
    for (double& value : rod.values) value *= factor;
    solver.refresh();
    rod.expect_solved_by(solver, factor > 0 ? 2 : -2);
  }

  const std::vector<LevelSize> levels = solver.levels();
  ASSERT_GT(levels.size(), 1);
  EXPECT_EQ(levels.front().rows, 4000);
  EXPECT_LT(levels.back().rows, 2000);
  EXPECT_THAT(solver.explanation(), HasSubstr("cg with aggregation multigrid"));
}

TEST(Library, ValuesThatChangeWithoutARefreshAreRefused) {
  for (const Memory memory : {Memory::host, uses_gpu() ? Memory::host : Memory::device}) {
    Rod rod(4000);
    Solver solver({on_host(rod.offsets),
                   on_host(rod.columns),
                   {rod.values.data(), rod.values.size(), memory}});
    solver.setup();

    if (is_last_rank()) *std::find(rod.values.begin() + 77, rod.values.end(), 2.0) = 3;

    EXPECT_THAT(refusal([&] { static_cast<void>(solver.solve(on_host(rod.b), on_host(rod.x))); }),
                HasSubstr("call refresh()"));
    solver.refresh();
    EXPECT_TRUE(solver.solve(on_host(rod.b), on_host(rod.x)).converged());
  }
}

TEST(Library, TakesWideIndicesAndRowsInAnyOrder) {
  for (const auto preconditioner : {Preconditioning::amg, Preconditioning::ilu}) {
    Rod<std::size_t, std::int64_t> rod(50);
    for (std::size_t i = 0; i < rod.b.size(); i += 2) {
      std::reverse(&rod.columns[rod.offsets[i]], rod.columns.data() + rod.offsets[i + 1]);
      std::reverse(&rod.values[rod.offsets[i]], rod.values.data() + rod.offsets[i + 1]);
    }
    Solver solver(rod.csr(), {{}, Method::cg, preconditioner});

    solver.setup();

    // A rank's ILU(0) is exact here, so only the cuts between ranks take iterations.
    EXPECT_LE(rod.expect_solved_by(solver).iterations, 2 * ranks_in(MPI_COMM_WORLD));
  }
}

TEST(Library, SolversLiveSideBySideOnDifferentCommunicators) {
  MPI_Comm half = MPI_COMM_NULL;
  const int colour = rank_in(MPI_COMM_WORLD) % 2;
  MPI_Comm_split(MPI_COMM_WORLD, colour, 0, &half);
  Rod whole(900);
  Rod part(300 + 200 * colour, half);
  std::vector<Solver> solvers;
  solvers.emplace_back(part.csr(), SolverOptions(), half);
  solvers.emplace_back(whole.csr());
  MPI_Comm_free(&half);

  for (Solver& solver : solvers) solver.setup();
  std::swap(solvers[0], solvers[1]);

  whole.expect_solved_by(solvers[0]);
  part.expect_solved_by(solvers[1]);
}

#ifdef WITH_HYPRE
TEST(Library, AFailedSolveLeavesHypreFitForTheNext) {
  Rod rod(2000);
  Solver hasty(rod.csr(), {Backend::hypre});
  Solver patient(rod.csr(), {Backend::hypre});
  hasty.setup();

  EXPECT_EQ(hasty.solve(on_host(rod.b), on_host(rod.x), {1e-8, Start::from_zero, 1}).reason,
            StopReason::iteration_limit);
  patient.setup();
  rod.expect_solved_by(patient);

  EXPECT_THAT(hasty.explanation(), HasSubstr("Raise the limit"));
  const LevelSize finest = patient.levels().at(0);
  EXPECT_EQ(finest.rows, 2000);
  EXPECT_EQ(finest.couplings, 2 * 1999);
}
#endif

TEST(Library, AFaultOnOneRankIsAnErrorOnAll) {
  const auto with_last_rank = [](const std::function<void(Rod<>&)>& spoil) {
    Rod rod(40);
    if (is_last_rank()) spoil(rod);
    return refusal([&] {
      Solver solver(rod.csr());
      solver.setup();
      rod.expect_solved_by(solver);
    });
  };

  EXPECT_THAT(with_last_rank([](Rod<>& rod) { rod.columns.back() = 40; }),
              HasSubstr("row 39 has the column 40, but the ranks have 40 rows"));
  EXPECT_THAT(with_last_rank([](Rod<>& rod) { rod.columns.back() = 38; }),
              HasSubstr("row 39 has the column 38 twice"));
  EXPECT_THAT(with_last_rank([](Rod<>& rod) { rod.offsets[0] = 1; }), HasSubstr("offsets[0] is 1"));
  EXPECT_THAT(with_last_rank([](Rod<>& rod) { rod.offsets[2] = 999; }),
              HasSubstr("offsets[2] is 999"));
  EXPECT_THAT(with_last_rank([](Rod<>& rod) { rod.values.pop_back(); }), HasSubstr("one of each"));
  EXPECT_THAT(with_last_rank([](Rod<>& rod) { rod.values.back() = HUGE_VAL; }),
              HasSubstr("row 39 has an entry"));
  EXPECT_THAT(with_last_rank([](Rod<>& rod) { rod.b.pop_back(); }), HasSubstr("b has"));
}

TEST(Library, MisuseIsAnErrorAndTheSolverGoesOn) {
  Rod rod(40);
  Solver solver(rod.csr());
  const auto solve = [&](Span<const double> b, const Goal& goal = {}) {
    return refusal([&] { static_cast<void>(solver.solve(b, on_host(rod.x), goal)); });
  };
  const std::size_t size = rod.b.size();
  void* unreadable = mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  EXPECT_THAT(solve(on_host(rod.b)), HasSubstr("call setup() first"));
  solver.setup();
  EXPECT_THAT(solve(on_host(rod.x)), HasSubstr("overlap"));
  EXPECT_THAT(solve({nullptr, size}), HasSubstr("b is a null pointer"));
  EXPECT_THAT(solve({static_cast<double*>(unreadable), size}), HasSubstr("b is given as host"));
  if (uses_gpu()) {
    EXPECT_THAT(solve(on_device(rod.b.data(), size)), HasSubstr("pass a host array with on_host"));
  }
  EXPECT_THAT(refusal([&] { Solver(rod.csr(), {}, MPI_COMM_NULL); }), HasSubstr("MPI_COMM_NULL"));
  EXPECT_THAT(solve(on_host(rod.b), {is_last_rank() ? NAN : 1e-8}), HasSubstr("the tolerance is"));
  if (ranks_in(MPI_COMM_WORLD) > 1) {
    const Goal goal{1e-8, is_last_rank() ? Start::from_x : Start::from_zero};
    EXPECT_THAT(solve(on_host(rod.b), goal), HasSubstr("different goals"));
    const SolverOptions options{{}, is_last_rank() ? Method::cg : Method::gmres};
    EXPECT_THAT(refusal([&] { Solver(rod.csr(), options); }), HasSubstr("different options"));
  }

  rod.expect_solved_by(solver);
  munmap(unreadable, 4096);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  const int failed = RUN_ALL_TESTS();
  MPI_Finalize();
  return failed;
}
