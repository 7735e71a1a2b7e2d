#include "runtime/collective.hpp"

#include "runtime/array.hpp"
#include "runtime/runtime.hpp"
#include "solvers/hypre/library.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

TEST(Runtime, AnErrorOnTheLastRankReachesAll) {
  const auto work = [] {
    if (rank_of(MPI_COMM_WORLD) == size_of(MPI_COMM_WORLD) - 1)
      throw Error(ExitStatus::machine, "disk full");
  };
  EXPECT_EQ(error_from([&] { collectively(MPI_COMM_WORLD, work); }, ExitStatus::machine),
            "disk full");
}

#if FLOW3D_HAS_HYPRE
TEST(Runtime, BoomerAmgIsLeftRoomBelowTheLimitOfItsCounts) {
  if (hypre::version().find("32-bit local") == std::string::npos) return;
  const auto check = [](std::size_t entries) {
    hypre::check_headroom(MPI_COMM_WORLD, rank_of(MPI_COMM_WORLD) == 0 ? entries : 0);
  };
  check(500'000'000);
  EXPECT_THAT(error_from([&] { check(1'500'000'000); }), HasSubstr("at least 3 ranks"));
}
#endif

TEST(Runtime, RanksOfANodeTakeItsGpusInTurn) {
  std::vector<int> gpus(6);
  for (int rank = 0; rank < 6; ++rank) gpus[rank] = gpu_for_rank(rank, 4);
  EXPECT_THAT(gpus, ElementsAre(0, 1, 2, 3, 0, 1));
  EXPECT_EQ(gpu_for_rank(5, 1), 0);
}

TEST(Runtime, AnImpossibleAllocationNamesThePhaseAndTheArray) {
  const auto allocate = [] {
    double seconds = 0;
    const device::Phase phase("a test", seconds);
    const Array<char> array("enormous", std::size_t{1} << 60U);
  };
  EXPECT_THAT(error_from(allocate, ExitStatus::machine),
              HasSubstr("memory in a test: 'enormous' needs 1152921504606846976 bytes"));
}

}  // namespace
}  // namespace flow3d::test
