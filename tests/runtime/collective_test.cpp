#include "runtime/collective.hpp"

#include "runtime/array.hpp"
#include "runtime/runtime.hpp"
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

TEST(Runtime, RanksOfANodeTakeItsGpusInTurn) {
  std::vector<int> gpus(6);
  for (int rank = 0; rank < 6; ++rank) gpus[rank] = gpu_for_rank(rank, 4);
  EXPECT_THAT(gpus, ElementsAre(0, 1, 2, 3, 0, 1));
  EXPECT_EQ(gpu_for_rank(5, 1), 0);
}

TEST(Runtime, AnImpossibleAllocationNamesTheArray) {
  const auto allocate = [] { const Array<char> array("enormous", std::size_t{1} << 60U); };
  EXPECT_THAT(error_from(allocate, ExitStatus::machine), HasSubstr("'enormous' needs"));
}

}  // namespace
}  // namespace flow3d::test
