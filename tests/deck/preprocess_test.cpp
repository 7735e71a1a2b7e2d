#include "deck/decks.hpp"

namespace flow3d::test {
namespace {

const std::string parameters = R"xml(<Problem><Parameters>
  <Parameter name="a" value="3"/><Parameter name="twice_a" value="(2 * $a$)"/>
  <Parameter name="loop" value="$loop$"/></Parameters>)xml";

double scale_from(const std::string& text, const Parameters& overrides = {}) {
  const std::string deck = replaced(replaced(sample_deck(), "<Problem>", parameters), "-0.5", text);
  return read_text(deck, overrides).sources.at(0).scale;
}

TEST(Preprocess, AParameterHasFourSpellingsAndMayHoldOthers) {
  EXPECT_EQ(scale_from("`$a$ + $a + $:a + $:a$ + $twice_a$`"), 18);
  EXPECT_EQ(scale_from("`$twice_a$`", {{"a", "10"}}), 20);
}

TEST(Preprocess, UnitsAreGeossAndResultsHaveSevenDigits) {
  EXPECT_EQ(scale_from("-5 [MPa]"), -5e6);
  EXPECT_EQ(scale_from("1e3[bbl/day]"), 1.840131e-3);
  EXPECT_EQ(scale_from("2.5e-1 [cm**2]"), 2.5e-5);
  EXPECT_EQ(scale_from("1 [ft]"), 0.3047851);
  EXPECT_EQ(scale_from("`2 [min] / 7`"), 17.14286);
}

TEST(Preprocess, ArithmeticHasPythonsPrecedence) {
  EXPECT_EQ(scale_from("`-2**2`"), -4);
  EXPECT_EQ(scale_from("`-$a$ - 3 * - $a$ + $a$`", {{"a", "-2"}}), -6);
  EXPECT_EQ(scale_from("`2**3**2`"), 512);
  EXPECT_EQ(scale_from("`2**-1 + 7 / 2 * (1 - 3)`"), -6.5);
}

TEST(Preprocess, FaultsAreReportedOnTheirLine) {
  expect_faults(replaced(sample_deck(), "<Problem>", parameters),
                {{"-0.5", "$b$", "there is no parameter 'b'"},
                 {"-0.5", "$loop$", "defined by itself"},
                 {"-0.5", "5 [mD]", "GEOS has no darcy"},
                 {"-0.5", "5 [Mpa]", "there is no unit 'Mpa'"},
                 {"-0.5", "[Pa]", "must follow a number"},
                 {"-0.5", "`1 + 2", "no closing `"},
                 {"-0.5", "`a + 1`", "a parameter is written $a$"},
                 {"-0.5", "`1 / 0`", "not a finite number"}});
}

TEST(Preprocess, AnOverrideThatMeansNothingIsRefused) {
  EXPECT_THAT(error_from([] { scale_from("$a$", {{"aa", "1"}}); }), HasSubstr("-p aa 1: "));
}

TEST(Preprocess, ExponentialGrowthIsRefused) {
  Parameters doubling{{"p0", "1"}};
  for (int k = 1; k < 50; ++k) {
    const std::string half = "$p" + std::to_string(k - 1) + "$";
    doubling["p" + std::to_string(k)] = half + half;
  }
  EXPECT_THAT(error_from([&] { scale_from("$p49$", doubling); }), HasSubstr("expand to over"));
}

TEST(Preprocess, AnIncludedElementOfTheSameNameMergesAndWins) {
  const Scratch scratch;
  const auto more = scratch.write("more.xml", R"(<Problem><FieldSpecifications>
    <SourceFlux name="injection" scale="-1 [kg/min]"/></FieldSpecifications></Problem>)");

  const Case input = read_case({scratch.write("deck.xml", sample_deck()), more});

  ASSERT_EQ(input.sources.size(), 1);
  EXPECT_EQ(input.sources[0].scale, -0.01666667);
}

}  // namespace
}  // namespace flow3d::test
