#include "core/host_loops.hpp"

#include "support/errors.hpp"

namespace flow3d::test {
namespace {

TEST(HostLoops, VisitEachIndexOnceAndReportTheFirstError) {
  set_host_threads(3);
  std::vector<int> visits = large_vector<int>(3'000'001);

  for_each_on_host(visits.size(), [&](std::size_t i) { ++visits[i]; });

  EXPECT_TRUE(visits == std::vector<int>(visits.size(), 1));
  const auto fail_late = [](std::size_t i) {
    if (i >= 1'500'000) throw bad_input(std::to_string(i));
  };
  EXPECT_THAT(error_from([&] { for_each_on_host(visits.size(), fail_late); }),
              HasSubstr("1500000"));
}

}  // namespace
}  // namespace flow3d::test
