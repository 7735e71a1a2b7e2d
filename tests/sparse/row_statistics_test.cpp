#include <algorithm>
#include <numeric>
#include <random>

#include "sparse/closed_regions.hpp"
#include "support/errors.hpp"
#include "support/grids.hpp"

namespace flow3d::test {
namespace {

TEST(RowStatistics, FindsEachTraitInItsRow) {
  const Matrix A = distributed(Dense{
      {2, -1, 0, 0, -1}, {-1, 3, 1, 0, 0}, {0, 1, -4, 0, 3}, {0, 0, 0, 0, 0}, {-1, 0, 2, 0, 0}});
  Arena arena;

  const RowStatistics statistics = row_statistics(A, arena);

  const auto found = [&](RowProperty property) {
    return std::pair<int, int>(statistics.count(property), first_row(statistics, property));
  };
  EXPECT_EQ(found(RowProperty::empty), std::pair(1, 3));
  EXPECT_EQ(found(RowProperty::zero_diagonal), std::pair(2, 3));
  EXPECT_EQ(found(RowProperty::negative_diagonal), std::pair(1, 2));
  EXPECT_EQ(found(RowProperty::positive_couplings), std::pair(2, 1));
  EXPECT_EQ(found(RowProperty::unsymmetric), std::pair(2, 2));
  EXPECT_EQ(found(RowProperty::zero_row_sum), std::pair(3, 0));
  EXPECT_EQ(found(RowProperty::zero_column_sum), std::pair(2, 0));
  EXPECT_FALSE(statistics.any(RowProperty::unpaired));
  EXPECT_FALSE(statistics.any(RowProperty::not_finite));
}

TEST(RowStatistics, AnEntryWithoutItsMirrorIsUnsymmetric) {
  Arena arena;
  const RowStatistics statistics =
      row_statistics(distributed(Dense{{1, 0, 0}, {0, 1, 0}, {1, 0, 1}}), arena);

  EXPECT_EQ(first_row(statistics, RowProperty::unpaired), 2);
  EXPECT_EQ(first_row(statistics, RowProperty::unsymmetric), 2);
}

// Chains of shuffled nodes cross between ranks at nearly every link.
TEST(RowStatistics, ClosedRegionsAreTheChainsThatDoNotLeak) {
  constexpr int chains = 9;
  constexpr int length = 700;
  std::vector<int> node(chains * length);
  std::iota(node.begin(), node.end(), 0);
  std::shuffle(node.begin(), node.end(), std::mt19937(1));
  Circuit circuit{chains * length, {}};
  std::vector<GlobalIndex> first_rows;
  for (int first = 0; first < circuit.nodes; first += length) {
    for (int k = first + 1; k < first + length; ++k) circuit.connect(node[k - 1], node[k], k);
    if (first > 0) circuit.connect(node[first - 1], node[first], 0);
    if (first % (3 * length) == 0) {
      circuit.ground(node[first], 1e-6);
    } else {
      first_rows.push_back(*std::min_element(&node[first], &node[first] + length));
    }
  }
  std::sort(first_rows.begin(), first_rows.end());
  const Matrix A = circuit.matrix();
  Arena arena;

  const ClosedRegions regions =
      find_closed_regions(A, row_statistics(A, arena), RowProperty::zero_row_sum, arena);

  EXPECT_EQ(regions.first_rows, first_rows);
  EXPECT_THAT(regions.sizes, testing::Each(length));
  const RegionSums sums = sum_by_region(regions, filled(space, "x", A.rows.owned(), -2), arena);
  EXPECT_THAT(sums.net, testing::Each(-2 * length));
  EXPECT_THAT(sums.gross, testing::Each(2 * length));
}

TEST(RowStatistics, OneLeakOpensAWholeCube) {
  const Matrix A = rough_cube(20, 1).matrix();
  Arena arena;

  EXPECT_EQ(
      find_closed_regions(A, row_statistics(A, arena), RowProperty::zero_row_sum, arena).count(),
      0);
}

TEST(RowStatistics, AColumnWhoseEntriesCancelIsNotEmpty) {
  Arena arena;
  const RowStatistics statistics = row_statistics(
      distributed(Dense{{1, 1, 0, 0}, {0, 0, 1, 0}, {0, -1, 1e5, 0}, {1, 0, 0, 0}}), arena);

  EXPECT_EQ(statistics.count(RowProperty::empty_column), 1);
  EXPECT_EQ(first_row(statistics, RowProperty::empty_column), 3);
}

}  // namespace
}  // namespace flow3d::test
