// Each team kernel's launch, held against the limits of cards that need not be here.

#include "runtime/limits.hpp"

#include <gtest/gtest.h>

#include "core/config.hpp"
#include "core/text.hpp"
#include "flow/model.hpp"
#include "solvers/multigrid/coarse_solve.hpp"
#include "support/cards.hpp"

namespace flow3d::test {
namespace {

Limits limits_of(const Card& card) {
  return {Card::threads_per_block, Card::registers_per_block, Card::shared_bytes_per_block,
          card.double_slowdown};
}

std::vector<TeamShape> all_launches(const Limits& device) {
  std::vector<TeamShape> shapes{
      streaming_team(device),     multigrid::pivot_team(device), multigrid::dense_row_team(device),
      streaming_team(device, 8),  total_team(100, device),       total_team(100'000, device),
      streaming_team(device, 32), product_team(device)};
  for (const int aggregates : {100, 25'000, 400'000}) {
    for (const int width : {2, 4, 8, 16, 32, 64})
      shapes.push_back(multigrid::galerkin_team(aggregates, width, device));
  }
  for (int entries = 0; entries < 6000; ++entries) {
    if (const auto shape = assembly_team(entries, device)) shapes.push_back(*shape);
  }
  return shapes;
}

/// Kokkos adds a double for each thread, and two more; a reduction takes up to 128 bytes.
void expect_fit(const Limits& device, int shared_bytes) {
  for (const TeamShape& shape : all_launches(device)) {
    const int threads = shape.threads * shape.lanes;
    ASSERT_GE(threads, config::has_gpu ? 32 : 1);
    ASSERT_EQ(shape.scratch_bytes % 8, 0);
    ASSERT_LE(threads, device.threads_per_team);
    ASSERT_LE(threads * shape.registers, device.registers_per_team);
    ASSERT_LE(shape.scratch_bytes + 8 * (shape.threads + 2) + 128, shared_bytes);
  }
}

TEST(Launches, FitEachCard) {
  for (const Card& card : cards) {
    SCOPED_TRACE(card.capability);
    // The driver keeps 1 KB for each block.
    expect_fit(limits_of(card),
               std::min(Card::shared_bytes_per_block, card.shared_bytes_per_multiprocessor - 1024));
    EXPECT_TRUE(assembly_team(64 * 20, limits_of(card))) << "polyhedra keep the fast assembly";
  }
}

TEST(Launches, ShrinkWithTheDevice) { expect_fit({128, 16384, 24576, 2}, 24576); }

TEST(Launches, TheInverseCostsEachCardAboutAsMuch) {
  for (const Card& card : cards) {
    const double rows = multigrid::largest_inverse(limits_of(card));
    EXPECT_NEAR(std::pow(rows / 750, 3) * card.double_slowdown, 2, 0.02) << card.capability;
  }
}

TEST(Launches, TheLimitsAreTheDevices) {
  EXPECT_EQ(limits().threads_per_team, config::has_gpu ? Card::threads_per_block : 1);
  for (const Card& card : cards) {
    if (!config::has_gpu || card.capability != number_in_environment("FLOW3D_TEST_CARD")) continue;
    EXPECT_EQ(limits().double_slowdown, card.double_slowdown);
  }
}

}  // namespace
}  // namespace flow3d::test
