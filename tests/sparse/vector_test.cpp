#include "sparse/vector.hpp"

#include <cmath>
#include <numeric>

#include "support/dense.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

constexpr int n = 1000;

/// 1, 2, ..., n
Values counting() {
  Values values(n);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

TEST(Vector, ReductionsSpanAllRanks) {
  const Vector x = distributed(counting());
  const Vector y = distributed(Values(n, -2));

  EXPECT_EQ(sum(space, MPI_COMM_WORLD, x), n * (n + 1) / 2);
  EXPECT_EQ(absolute_sum(space, MPI_COMM_WORLD, y), 2 * n);
  EXPECT_EQ(dot(space, MPI_COMM_WORLD, x, y), -n * (n + 1));
  EXPECT_DOUBLE_EQ(norm(space, MPI_COMM_WORLD, x), std::sqrt(n * (n + 1.0) * (2 * n + 1) / 6));
  EXPECT_EQ(extremes(space, MPI_COMM_WORLD, x).min, 1);
  EXPECT_EQ(extremes(space, MPI_COMM_WORLD, x).max, n);
  EXPECT_EQ(extremes(space, MPI_COMM_WORLD, y).magnitude(), 2);
}

TEST(Vector, UpdatesActElementByElement) {
  const Vector x = distributed(counting());
  const Vector y = distributed(Values(n, 8));

  axpby(space, 2, x, -0.5, y);     // 2 i - 4
  scale_by(space, 3, x, x, 2, y);  // 3 i^2 + 4 i - 8
  invert(space, y);

  Values expected = counting();
  for (double& i : expected) i = 1 / (3 * i * i + 4 * i - 8);
  EXPECT_EQ(gathered(uneven(n), y), expected);
}

TEST(Vector, AZeroFactorDoesNotReadTheTarget) {
  const Vector x = distributed(counting());
  const Vector y = distributed(Values(n, NAN));
  const Vector z = distributed(Values(n, NAN));

  axpby(space, 1, x, 0, y);
  scale_by(space, 1, filled(space, "ones", x.size(), 1), x, 0, z);

  EXPECT_EQ(gathered(uneven(n), y), counting());
  EXPECT_EQ(gathered(uneven(n), z), counting());
}

TEST(Vector, ANanCannotHideInTheExtremes) {
  Values values = counting();
  values[n / 2] = NAN;
  EXPECT_TRUE(std::isinf(extremes(space, MPI_COMM_WORLD, distributed(values)).magnitude()));
}

TEST(Vector, GatherAndScatterFollowTheIndex) {
  const Array<int> index = to_device("index", std::vector<int>{3, 0});
  const Vector x = to_device("x", Values{10, 20, 30, 40});
  const Vector y("y", 2);

  gather(space, x, index, y);
  scatter(space, 0.5, y, index, 1, x);

  EXPECT_THAT(to_host(y), ElementsAre(40, 10));
  EXPECT_THAT(to_host(x), ElementsAre(15, 20, 30, 60));
}

TEST(Halo, FetchesEachGhostFromItsOwner) {
  const Distribution rows = uneven(n);
  std::vector<GlobalIndex> ghosts;
  for (const GlobalIndex i : {n - 1, 0, 500, 0, 250 + rows.rank}) {
    if (!rows.owns(i)) ghosts.push_back(i);
  }
  const Halo halo(rows, ghosts);

  const Values extended = to_host(halo.extend(space, distributed(counting())));

  ASSERT_EQ(extended.size(), halo.owned_and_ghosts());
  for (const GlobalIndex i : ghosts) EXPECT_EQ(extended[halo.to_local(i)], i + 1);
  for (int i = 0; i < halo.owned_and_ghosts(); ++i) EXPECT_EQ(extended[i], halo.to_global(i) + 1);
}

TEST(Halo, FindsGhostsAmongBillionsOfRows) {
  constexpr int share = 2'000'000'000;
  const Distribution rows = distribute(MPI_COMM_WORLD, share);
  const GlobalIndex wanted = (rows.first() + share + 7) % rows.total();

  const Halo halo(rows, {wanted});

  EXPECT_EQ(rows.total(), GlobalIndex{share} * rows.ranks());
  EXPECT_EQ(to_host(halo.exported()), std::vector{7});
  EXPECT_EQ(halo.to_global(halo.to_local(wanted)), wanted);
}

TEST(Halo, RanksPoolTheirRowsInGroups) {
  const Distribution rows{MPI_COMM_NULL, 0, {0, 3, 3, 6, 20, 22, 25, 26}};

  EXPECT_EQ(agglomerate(rows, 5).starts, (std::vector<GlobalIndex>{0, 6, 6, 6, 20, 26, 26, 26}));
  EXPECT_EQ(count_owners(agglomerate(rows, 26)), 1);
}

TEST(Halo, OtherWorkMayRunBetweenItsBeginAndItsEnd) {
  const Distribution rows = uneven(n);
  const Halo halo(rows, rows.owns(7) ? std::vector<GlobalIndex>() : std::vector<GlobalIndex>{7});
  const Vector x = distributed(counting());
  const Vector outgoing("outgoing", halo.exported().size());
  const Vector ghosts("ghosts", halo.ghosts().size());
  gather(space, x, halo.exported(), outgoing);

  halo.begin(space, outgoing, ghosts);
  fill(space, x, 0);
  halo.end();

  EXPECT_EQ(to_host(ghosts), Values(ghosts.size(), 8));
}

}  // namespace
}  // namespace flow3d::test
