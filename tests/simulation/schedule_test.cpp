// What the deck schedules is what happens, whatever the steps.

#include "support/errors.hpp"
#include "support/scenario.hpp"
#include "support/small_deck.hpp"

namespace flow3d::test {
namespace {

using testing::IsSupersetOf;

std::vector<Moment> run(const SmallDeck& deck) {
  return Scenario(deck.read(), Request()).follow_schedule();
}

Values times_of(const std::vector<Moment>& moments) {
  Values times;
  times.reserve(moments.size());
  for (const Moment& moment : moments) times.push_back(moment.step.time);
  return times;
}

double gain_of(const std::vector<Moment>& moments) {
  const Balance& balance = moments.back().state.balance;
  return balance.present - balance.initial;
}

TEST(Schedules, AForcedStepIsSplitAtAJumpWithinItsCycle) {
  SmallDeck deck;
  deck.add_source("all", R"(scale="-1" beginTime="5e3" endTime="6e4")");

  const std::vector<Moment> moments = run(deck);

  EXPECT_THAT(times_of(moments), ElementsAre(5e3, 2e4, 4e4, 6e4, 8e4, 1e5));
  EXPECT_EQ(moments.back().cycle, 4);
  EXPECT_NEAR(gain_of(moments), 5.5e4, 1e-3);
}

TEST(Schedules, ASourceGivesTheIntegralOfItsFunction) {
  const std::vector<std::pair<std::string, double>> tables{{"lower", 3e4 + 3 * 4e4},
                                                           {"upper", 3 * 3e4},
                                                           {"linear", 2 * 3e4 + 1.5 * 4e4},
                                                           {"nearest", 1.5e4 + 3 * 3.5e4}};
  for (const auto& [interpolation, mass] : tables) {
    SmallDeck deck;
    deck.add_table("rate", {0, 3e4, 7e4}, {1, 3, 0}, interpolation);
    deck.add_source("all", R"(scale="-1" functionName="rate")");
    EXPECT_NEAR(gain_of(run(deck)), mass, 1e-3) << interpolation;
  }

  const std::vector<std::pair<std::string, double>> formulas{{"pow(sin(PI * t / 1e4), 2)", 5e4},
                                                             {"t > 33333 ? 0 : 1", 33333},
                                                             {"x / 500 * exp(-t / 5e3)", 5e3},
                                                             {"1 / sqrt(t)", 2 * std::sqrt(1e5)}};
  for (const auto& [expression, mass] : formulas) {
    SmallDeck deck;
    deck.functions = R"(<SymbolicFunction name="rate" inputVarNames="{ time, elementCenter }"
                          variableNames="{ t, x, y, z }" expression=")" +
                     expression + R"("/>)";
    deck.add_source("all", R"(scale="-1" functionName="rate")");
    EXPECT_NEAR(gain_of(run(deck)) / mass, 1, 1e-5) << expression;
  }
}

TEST(Schedules, AWellFlowsUpToItsTablesLastKnot) {
  for (const char* steps : {R"(forceDt="2e4")", R"(forceDt="3e4")", R"(maxEventDt="7e4")", ""}) {
    SmallDeck deck;
    deck.steps = steps;
    deck.add_table("rate", {0, 4e4}, {1e-5, 0});
    deck.add_well(50, 50,
                  R"(type="injector" control="totalVolRate" targetTotalRateTableName="rate")");
    EXPECT_NEAR(gain_of(run(deck)), 400, 1e-3) << steps;
  }
}

TEST(Schedules, AutomaticStepsLandOnEachKnotAndStartSmallAfterAJump) {
  SmallDeck deck;
  deck.steps = R"(maxEventDt="2e4")";
  deck.add_table("ramp", {0, 1234, 77777}, {0, 1, 2}, "linear");
  deck.add_source("all", R"(scale="-1" functionName="ramp")");
  deck.add_source("all", R"(scale="1" beginTime="3e4")");

  const Values times = times_of(run(deck));

  EXPECT_THAT(times, IsSupersetOf({1234.0, 21234.0, 3e4, 30200.0, 30600.0, 77777.0}));
  EXPECT_LT(times.size(), 15);
}

TEST(Schedules, AnEventsLimitHoldsOnlyWhileTheEventDoes) {
  SmallDeck deck;
  deck.add_source("all", R"(scale="-1")");
  deck.max_time = 300;
  deck.steps = R"(maxEventDt="100")";

  deck.events_before = R"(<SoloEvent name="once" targetTime="100" maxEventDt="2"/>)";
  EXPECT_THAT(times_of(run(deck)), ElementsAre(100, 102, 202, 300));

  deck.events_before =
      R"(<PeriodicEvent name="briefly" beginTime="100" endTime="104" forceDt="2"/>)";
  EXPECT_THAT(times_of(run(deck)), ElementsAre(100, 102, 104, 204, 300));
}

// One cell behind a face has p = p_face + (p_0 - p_face) exp(-t / tau), with tau = 1e6 s.
TEST(Schedules, ADeckWithoutAStepGetsAnAccurateTransient) {
  for (const double end : {1e5, 2e6, 1e10}) {
    SmallDeck deck;
    deck.cells = {1, 1, 1};
    deck.hold_faces("xneg", R"(scale="1e7")");
    deck.steps = "";
    deck.max_time = end;
    deck.events_before = R"(<SoloEvent name="early" targetTime="5e4"/>)";

    const std::vector<Moment> moments = run(deck);

    const double range = 1e7 * -std::expm1(-end / 1e6);
    for (const Moment& moment : moments)
      EXPECT_NEAR(moment.pressure[0], 1e7 + 1e7 * std::exp(-moment.step.time / 1e6), 5e-3 * range);
    EXPECT_LT(moments.size(), 300);
  }
}

TEST(Schedules, NoStepPassesOverAPulseInAFormula) {
  for (const char* pulse : {"(t > 7e4) * (70100 > t)", "exp(-PI * pow((t - 7e4) / 100, 2))"}) {
    SmallDeck deck;
    deck.cells = {1, 1, 1};
    deck.functions =
        R"(<SymbolicFunction name="pulse" inputVarNames="{ time }" variableNames="{ t }"
                          expression=")" +
        std::string(pulse) + R"("/>)";
    SmallDeck with_source = deck;
    with_source.add_source("all", R"(scale="-1" functionName="pulse")");
    EXPECT_NEAR(gain_of(run(with_source)), 100, 1e-3) << pulse;

    // For 100 s, 1e7 Pa more at the face drive in 2 kg/s. They then drain with tau = 1e6 s.
    deck.functions +=
        R"(<CompositeFunction name="raised" inputVarNames="{ time }" functionNames="{ pulse }"
                           variableNames="{ a }" expression="2 + a"/>)";
    deck.hold_faces("xneg", R"(scale="1e7" functionName="raised")");
    deck.steps = "";
    EXPECT_NEAR(gain_of(run(deck)) / (200 * std::exp(-0.03)), 1, 0.02) << pulse;
  }
}

TEST(Schedules, StepsThatFollowTheErrorStayWithinCyclesThatAreCounted) {
  SmallDeck deck;
  deck.add_source("all", R"(scale="-1" endTime="3e4")");
  deck.steps = "";
  Case input = deck.read();
  input.schedule.max_cycles = 1;

  const std::vector<Moment> moments = Scenario(input).follow_schedule();

  EXPECT_GT(moments.size(), 10);
  EXPECT_EQ(moments.back().step.time, 1e5);
}

TEST(Schedules, WithoutStorageOneStepIsEnough) {
  SmallDeck deck;
  deck.rock_compressibility = 0;
  deck.hold_faces("xneg", R"(scale="1e7")");
  deck.steps = "";

  EXPECT_THAT(times_of(run(deck)), ElementsAre(1e5));
}

}  // namespace
}  // namespace flow3d::test
