// Whole runs of decks for an older or a newer GEOS, and from a pipe.

#include "runs/launch.hpp"
#include "support/errors.hpp"
#include "support/small_deck.hpp"

namespace flow3d::test {
namespace {

Launch launch(const std::string& text, int ranks = 1) {
  const Scratch scratch;
  return {scratch.write("deck.xml", text), ranks};
}

TEST(Releases, TheLogSaysWhereTheOtherLawOfDensityWouldMatter) {
  SmallDeck closed;
  closed.fluid_compressibility = 1e-9;
  SmallDeck steady = closed;
  closed.add_source("all", R"(scale="-40")");
  steady.permeability = 1e-10;
  steady.steps = R"(forceDt="1e5")";
  steady.hold_faces("xneg", R"(scale="3e7")");
  steady.hold_faces("xpos", R"(scale="2e7")");

  for (const SmallDeck& deck : {closed, steady}) {
    const Launch open = launch(deck.text());
    const Launch named = launch(replaced(
        deck.text(), "viscosibility=", R"(densityModelType="exponential" viscosibility=)"));
    const bool matters = std::abs(open.pressure()[5] - named.pressure()[5]) > 1e-3 * 1e7;

    EXPECT_EQ(matters, deck.permeability == closed.permeability);
    EXPECT_EQ(open.log.find("newer GEOS may differ") != std::string::npos, matters);
    EXPECT_THAT(named.log, testing::Not(HasSubstr("newer GEOS")));
  }
}

TEST(Releases, ItDoesSoTooIfThePressureHasComeBack) {
  SmallDeck deck;
  deck.fluid_compressibility = 1e-9;
  deck.add_source("all", R"(scale="-80" endTime="5e4")");
  deck.add_source("all", R"(scale="80" beginTime="5e4")");

  EXPECT_THAT(launch(deck.text()).log, HasSubstr("newer GEOS may differ"));
}

TEST(Releases, ErrorSetModeLetsASetBeEmpty) {
  const auto with = [](const std::string& mode) {
    SmallDeck deck;
    deck.add_box("far", {-9, -9, -9}, {-8, -8, -8});
    deck.add_source("far", R"(scale="1" errorSetMode=")" + mode + "\"");
    return launch(deck.text());
  };

  expect_one_error(with("error"), 2, "selects no cell");
  EXPECT_THAT(with("warning").log, AllOf(HasSubstr("selects no cell"), HasSubstr("done")));
  EXPECT_THAT(with("silent").log, AllOf(testing::Not(HasSubstr("selects")), HasSubstr("done")));
}

TEST(Releases, AnErrorThatTheOlderOrderOfBlocksExplainsSaysSo) {
  const auto with_source_in = [](const Vec3& corner) {
    SmallDeck deck;
    deck.add_box("low", corner, corner + Vec3{502, 102, 7});
    deck.add_source("low", R"(scale="1" objectPath="ElementRegions/rock/cells")");
    std::string text = replaced(deck.text(), R"(cellBlockNames="{ cells }")",
                                R"(cellBlockNames="{ cells, cap, cells, cap }")");
    text = replaced(text, R"(cellBlocks="{ cells }")", R"(cellBlocks="{ * }")");
    text = replaced(replaced(text, "{ 0, 1000 }", "{ 0, 500, 1000 }"), "{ 0, 10 }", "{ 0, 5, 10 }");
    text = replaced(replaced(text, "{ 10 }", "{ 1, 1 }"), R"(nz="{ 1 }")", R"(nz="{ 1, 1 }")");
    return launch(text, 2);
  };

  expect_one_error(with_source_in({499, -1, -1}), 2, "as in GEOS before March 2024");
  const Launch outside = with_source_in({2000, -1, -1});
  expect_one_error(outside, 2, "selects no cell");
  EXPECT_THAT(outside.errors, testing::Not(HasSubstr("March 2024")));
}

TEST(Pipe, ADeckFromStandardInputReachesEveryRank) {
  const Launch from_file(own_input("10x10x10.xml"), 2, "--solver kokkos");

  for (const char* name : {"-", "/dev/stdin"}) {
    const Launch piped(name, 2, R"(--solver kokkos < "$FLOW3D_INPUTS/10x10x10.xml")");
    ASSERT_EQ(piped.status, 0) << piped.errors;
    EXPECT_EQ(piped.pressure(), from_file.pressure());
    EXPECT_EQ(piped.report()["name"], "deck");
  }
  expect_one_error(Launch("/dev/zero", 2), 2, "the deck has more than");
}

}  // namespace
}  // namespace flow3d::test
