// Decks that GEOS would run, with a slip that gives another answer than was meant.

#include "runs/launch.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

struct Slip {
  const char *from, *to, *warning;
};

/// Each slip gets its warning, which the deck without it does not.
void expect_warnings(const std::string& deck, const std::string& arguments,
                     const std::vector<Slip>& slips) {
  const Scratch scratch;
  const auto warnings_of = [&](const std::string& text) {
    const Launch run(scratch.write("deck.xml", text), 1, arguments);
    EXPECT_EQ(run.status, 0) << run.errors;
    return run.report()["warnings"].dump();
  };
  const std::string usual = warnings_of(deck);

  for (const auto& [from, to, warning] : slips) {
    EXPECT_THAT(usual, testing::Not(HasSubstr(warning)));
    EXPECT_THAT(warnings_of(replaced(deck, from, to)), HasSubstr(warning));
  }
}

TEST(Slips, OfConditionsAndOutputs) {
  expect_warnings(
      replaced(sample_deck(), "86400", "7200"), "--solver kokkos",
      {{R"( initialCondition="1")", "", "'start' fixes the pressure of every cell"},
       {R"(forceDt="3600")", R"(forceDt="3600" endTime="3600")", "for only 3600 of the 7200 s"},
       {"<Events", R"(<Events maxCycle="1")", "maxCycle has ended the run at 3600 s"},
       {"<Outputs>", R"(<Outputs><Restart name="r"/>)", "no event has the target /Outputs/r"}});
}

TEST(Slips, OfWells) {
  expect_warnings(replaced(own_deck("wells.xml"), "60 [day]", "2 [day]"), "-p cells 20",
                  {{R"(skinFactor="2")", R"(skinFactor="2" transmissibility="1e-12")",
                    "skinFactor has no effect"}});
}

TEST(Slips, AGasHasNoSurfaceDensityByTheLinearLaw) {
  const Scratch scratch;
  const std::string deck = replaced(own_deck("wells.xml"), R"(compressibility="4.5e-10")",
                                    R"(compressibility="1e-7" referencePressure="2e7")");

  expect_one_error(Launch(scratch.write("deck.xml", deck), 1), 2,
                   "no positive density at the surface");
}

}  // namespace
}  // namespace flow3d::test
