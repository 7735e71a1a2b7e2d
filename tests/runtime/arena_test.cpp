#include "runtime/arena.hpp"

#include <gtest/gtest.h>

namespace flow3d::test {
namespace {

TEST(Arena, CutsArraysFromOneChunkAndJoinsTheirHoles) {
  constexpr std::size_t part = 1U << 20U;
  Arena arena;
  const char* start = arena.take<char>("test", 3 * part).data();
  const std::size_t allocations = device::allocations();
  std::vector<Array<char>> parts{arena.take<char>("test", part), arena.take<char>("test", part),
                                 arena.take<char>("test", part)};
  EXPECT_EQ(parts[2].data(), start + 2 * part);

  for (const int k : {0, 2, 1}) parts[k] = {};

  const Array<char> whole = arena.take<char>("test", 3 * part);
  EXPECT_EQ(whole.data(), start);
  EXPECT_EQ(device::allocations(), allocations);
  EXPECT_NE(arena.take<char>("test", part).data(), nullptr);
  EXPECT_EQ(device::allocations(), allocations + 1);
}

}  // namespace
}  // namespace flow3d::test
