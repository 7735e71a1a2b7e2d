// The conditions' rates, the velocity, the steady state, and the pressure of a shut well.

#include <gmock/gmock.h>

#include <numeric>

#include "support/errors.hpp"
#include "support/scenario.hpp"
#include "support/small_deck.hpp"

namespace flow3d::test {
namespace {

using testing::DoubleNear;

Case steady(Case input) {
  make_steady(input);
  return input;
}

TEST(Results, TheRatesOfConditionsAndWellsAddUpToTheGainInMass) {
  SmallDeck deck;
  deck.add_source("all", R"(scale="0.5")");
  deck.hold_faces("xneg", R"(scale="2.2e7")");
  deck.add_well(150, 50, R"(type="producer" control="BHP" targetTotalRate="1" targetBHP="1.9e7")");
  Case input = deck.read();
  input.dirichlet = {value_in(slab(0, 0, 300), 2.1e7), value_in(slab(0, 200, 400), 2.05e7),
                     value_in(slab(0, 200, 400), 2.05e7)};
  Scenario scenario(input);
  scenario.run(1, 1e4);

  const Values& rates = scenario.reservoir.inflows();
  const ReservoirState& state = scenario.reservoir.state();
  ASSERT_EQ(rates.size(), 5);
  EXPECT_NEAR(rates[0], -0.5, 1e-12);
  EXPECT_EQ(rates[2], 0);  // The last condition holds all its cells.
  EXPECT_NEAR(rates[4], 1e6 * 1e-13 * 1000 / 50 * 1e6, 1e-9);
  EXPECT_NEAR(std::accumulate(rates.begin(), rates.end(), state.wells[0].q[0]),
              (state.balance.present - state.balance.initial) / 1e4, 1e-8);
}

TEST(Results, TheSteadyStateIsDarcysUnderTheLastConditions) {
  SmallDeck deck;
  deck.cells = {10, 2, 2};
  deck.add_table("rise", {0, 1e5}, {2e7, 3e7}, "linear");
  deck.hold_faces("xneg", R"(scale="1" functionName="rise")");
  deck.hold_faces("xpos", R"(scale="2e7")");
  deck.add_source("all", R"(scale="9" endTime="5e4")");
  for (const bool is_mimetic : {false, true}) {
    Case input = steady(deck.read());
    if (is_mimetic) input.inner_product = InnerProduct::quasi_raviart_thomas;
    Scenario scenario(input, {});

    ASSERT_TRUE(scenario.reservoir.find_steady_state().converged());

    EXPECT_THAT(scenario.reservoir.inflows(),
                ElementsAre(0, DoubleNear(1, 1e-8), DoubleNear(-1, 1e-8)));
    for (const Vec3& v : scenario.reservoir.darcy_velocity())
      EXPECT_LT(length(v - Vec3{1e-6, 0, 0}), 1e-14);
    EXPECT_NEAR(scenario.reservoir.state().balance.present, 2e8 * (1 + 1e-9 * 5e6), 1e-1);
  }
}

TEST(Results, TheSteadyStateIsWhereALongRunEnds) {
  SmallDeck deck;
  deck.gravity = -10;
  deck.cells = {10, 1, 3};
  deck.fluid_compressibility = 1e-8;
  deck.permeability_exponent = 5e-8;
  deck.add_well(50, 50,
                R"(type="injector" control="totalVolRate" targetTotalRate="0.01" targetBHP="3e7")");
  deck.add_well(950, 50, R"(type="producer" control="BHP" targetTotalRate="1" targetBHP="1e7")");
  Scenario scenario(steady(deck.read()), {});

  ASSERT_TRUE(scenario.reservoir.find_steady_state().converged());

  EXPECT_LT(largest_difference(scenario.run(0, 0), Scenario(deck.read()).run(12, 1e9)), 1);
}

TEST(Results, AClosedReservoirKeepsItsMassOrHasNoSteadyState) {
  SmallDeck deck;
  deck.add_box("left", {-1, -1, -1}, {301, 101, 11});
  deck.set_initial("left", "pressure", 3e7);
  Scenario scenario(steady(deck.read()), {});
  ASSERT_TRUE(scenario.reservoir.find_steady_state().converged());
  EXPECT_LT(largest_difference(scenario.run(0, 0), Values(10, 2.3e7)), 0.1);

  deck.add_source("left", R"(scale="2")");
  EXPECT_THAT(error_from([&] { Scenario(steady(deck.read()), {}).reservoir.find_steady_state(); }),
              AllOf(HasSubstr("no steady state"), HasSubstr("2 kg/s out of")));
}

TEST(Results, BalancedWellsLeaveAClosedReservoirItsMass) {
  SmallDeck deck;
  deck.cells = {10, 2, 3};
  deck.fluid_compressibility = 4.5e-10;
  const std::string rate =
      R"( control="totalVolRate" targetTotalRate="1e-3" useSurfaceConditions="1" surfacePressure="1e5")";
  deck.add_well(50, 20, R"(type="injector" targetBHP="9e7")" + rate);
  deck.add_well(650, 70, R"(type="producer" targetBHP="1e5")" + rate);
  Scenario scenario(steady(deck.read()), {});

  const double mass = scenario.reservoir.state().balance.present;

  ASSERT_TRUE(scenario.reservoir.find_steady_state().converged());

  EXPECT_NEAR(scenario.reservoir.state().balance.present / mass, 1, 1e-9);
}

TEST(Results, TheLastPressureOnAFaceWins) {
  SmallDeck deck;
  deck.hold_faces("xneg, xpos", R"(scale="2e7")");
  deck.hold_faces("xneg", R"(scale="3e7")");
  Scenario scenario(steady(deck.read()), {});

  ASSERT_TRUE(scenario.reservoir.find_steady_state().converged());

  EXPECT_THAT(scenario.reservoir.inflows(), ElementsAre(DoubleNear(-1, 1e-8), DoubleNear(1, 1e-8)));
}

// The reference elevation is the top, where the pressure at rest is 2e7 Pa less the weight of 5 m.
TEST(Results, AShutWellReadsThePressureOfItsCells) {
  SmallDeck deck;
  deck.gravity = -10;
  deck.cells = {2, 1, 4};
  deck.add_table("closed", {0}, {0});
  deck.add_well(
      50, 50,
      R"(type="producer" control="BHP" targetTotalRate="1" targetBHP="1e7" statusTableName="closed")");
  Scenario scenario(deck.read());
  scenario.run(2, 1e9);

  EXPECT_NEAR(scenario.reservoir.state().wells[0].resting_bhp, 2e7 - 5e4, 0.01);
}

}  // namespace
}  // namespace flow3d::test
