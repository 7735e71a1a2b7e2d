// Decks that GEOS would run, with a slip that gives another answer than was meant.

#include "runs/launch.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

struct Slip {
  const char *from, *to, *warning;
};

/// Each slip gets its warning, which the deck without it does not. Two tables lie beside the deck.
void expect_warnings(const std::string& deck, const std::string& arguments,
                     const std::vector<Slip>& slips) {
  const Scratch scratch;
  scratch.write("far.txt", "50 60");
  scratch.write("k.txt", "1e-13 1e-13 1e-13 1e-13 1e-13 1e-13 1e-13 1e-13");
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
      {{R"(scale="-0.5")", R"(scale="-0.5" endTime="3600")", "'injection' never acted"},
       {R"( initialCondition="1")", "", "'start' pins every cell"},
       {R"(forceDt="3600")", R"(forceDt="3600" endTime="3600")", "for only 3600 of the 7200 s"},
       {"</Events>",
        R"(<SoloEvent name="last" targetTime="7200" target="/Outputs/pressure"/></Events>)",
        "'last' never ran"},
       {"<Outputs>", R"(<Outputs><Restart name="r"/>)", "no event has the target /Outputs/r"},
       {"</FieldSpecifications>",
        R"(<FieldSpecification name="k" initialCondition="1" setNames="{ all }" scale="1"
             objectPath="ElementRegions" fieldName="perm_permeability" functionName="k"/>
           </FieldSpecifications>
           <Functions><TableFunction name="k" inputVarNames="{ elementCenter }"
             coordinateFiles="{ far.txt, far.txt, far.txt }" voxelFile="k.txt"/></Functions>)",
        "has z from 50 to 60, outside the mesh's 0 to 20"}});
}

TEST(Slips, AnEventThatBeginsAfterTheEndIsNone) {
  const Scratch scratch;
  const std::string deck =
      replaced(replaced(sample_deck(), "86400", "7200"), "</Events>",
               R"(<SoloEvent name="later" beginTime="1e5" target="/Outputs/pressure"/></Events>)");

  const Launch run(scratch.write("deck.xml", deck), 1, "--solver kokkos");

  ASSERT_EQ(run.status, 0) << run.errors;
  EXPECT_THAT(run.report()["warnings"].dump(), testing::Not(HasSubstr("never ran")));
}

TEST(Slips, OfWellsAndAquifers) {
  expect_warnings(
      replaced(own_deck("wells.xml"), "60 [day]", "2 [day]"), "-p cells 20",
      {{"160 [bar]", "260 [bar]", "'P1' flows backwards"},
       {"0, 20 [day], 30 [day], 1 [yr] }\" values=\"{ 1, 0, 1, 1",
        "0, 20, 30, 365 }\" values=\"{ 1, 0, 1, 0", "'I1' never opened"},
       {R"(distanceFromHead="21")", R"(distanceFromHead="17")", "'middle' is in the same cell"},
       {R"(skinFactor="2")", R"(skinFactor="2" transmissibility="1e-12")",
        "skinFactor has no effect"},
       {R"(aquiferInnerRadius="700")", R"(aquiferInnerRadius="0.5")",
        "function of 'north' ends at"}});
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
