#include <algorithm>
#include <numeric>
#include <random>

#include "sparse/closed_regions.hpp"
#include "support/errors.hpp"
#include "support/grids.hpp"

namespace flow3d::test {
namespace {

TEST(Survey, FindsEachTraitInItsRow) {
  const Matrix A = distributed(Dense{
      {2, -1, 0, 0, -1}, {-1, 3, 1, 0, 0}, {0, 1, -4, 0, 3}, {0, 0, 0, 0, 0}, {-1, 0, 2, 0, 0}});
  Arena arena;

  const Survey survey = survey_rows(A, arena);

  const auto found = [&](Trait trait) {
    return std::pair<int, int>(survey.count(trait), first_row(survey, trait));
  };
  EXPECT_EQ(found(Trait::empty), std::pair(1, 3));
  EXPECT_EQ(found(Trait::zero_diagonal), std::pair(2, 3));
  EXPECT_EQ(found(Trait::negative_diagonal), std::pair(1, 2));
  EXPECT_EQ(found(Trait::positive_couplings), std::pair(2, 1));
  EXPECT_EQ(found(Trait::unsymmetric), std::pair(2, 2));
  EXPECT_EQ(found(Trait::zero_row_sum), std::pair(3, 0));
  EXPECT_EQ(found(Trait::zero_column_sum), std::pair(2, 0));
  EXPECT_FALSE(survey.any(Trait::unpaired));
  EXPECT_FALSE(survey.any(Trait::not_finite));
}

TEST(Survey, AnEntryWithoutItsMirrorIsUnsymmetric) {
  Arena arena;
  const Survey survey = survey_rows(distributed(Dense{{1, 0, 0}, {0, 1, 0}, {1, 0, 1}}), arena);

  EXPECT_EQ(first_row(survey, Trait::unpaired), 2);
  EXPECT_EQ(first_row(survey, Trait::unsymmetric), 2);
}

// Chains of shuffled nodes cross between ranks at nearly every link.
TEST(Survey, ClosedRegionsAreTheChainsThatDoNotLeak) {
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
      find_closed_regions(A, survey_rows(A, arena), Trait::zero_row_sum, arena);

  EXPECT_EQ(regions.first_rows, first_rows);
  EXPECT_THAT(regions.sizes, testing::Each(length));
  const RegionSums sums = sum_by_region(regions, filled("x", A.rows.owned(), -2), arena);
  EXPECT_THAT(sums.net, testing::Each(-2 * length));
  EXPECT_THAT(sums.gross, testing::Each(2 * length));
}

TEST(Survey, OneLeakOpensAWholeCube) {
  const Matrix A = rough_cube(20, 1).matrix();
  Arena arena;

  EXPECT_EQ(find_closed_regions(A, survey_rows(A, arena), Trait::zero_row_sum, arena).count(), 0);
}

TEST(Survey, AColumnWhoseEntriesCancelIsNotEmpty) {
  Arena arena;
  const Survey survey = survey_rows(
      distributed(Dense{{1, 1, 0, 0}, {0, 0, 1, 0}, {0, -1, 1e5, 0}, {1, 0, 0, 0}}), arena);

  EXPECT_EQ(survey.count(Trait::empty_column), 1);
  EXPECT_EQ(first_row(survey, Trait::empty_column), 3);
}

}  // namespace
}  // namespace flow3d::test
