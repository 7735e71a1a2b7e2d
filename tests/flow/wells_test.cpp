#include <cmath>

#include "support/errors.hpp"
#include "support/scenario.hpp"

namespace flow3d::test {
namespace {

Table constant(double value) { return {{{0}}, {value}}; }

WellControls producer(Control control, double bhp, double rate) {
  return {"controls", false, control, constant(bhp), constant(rate)};
}

/// A closed box at 2e7 Pa, with c = 1e-9 in the rock.
Case reservoir(const Index3& cells, const Vec3& size) {
  Case input = box_case(cells, size);
  input.regions[0].material.pores = {2e7, 1e-9};
  input.initial_values = {{value_in(Everywhere{}, 2e7), Field::pressure}};
  input.newton.tolerance = 1e-9;
  return input;
}

const WellState& only_well(const Scenario& scenario) {
  return scenario.reservoir.state().wells.at(0);
}

// Theis: the drawdown is q mu E_1(r^2 phi mu c / (4 k t)) / (4 pi k h), and skin adds 2 s to E_1.
TEST(Wells, ADrawdownMatchesTheLineSourceSolution) {
  Case input = reservoir({61, 61, 1}, {610, 610, 10});
  input.wells = {vertical_well(input, 305, 305, producer(Control::rate, 1e5, 1e-3))};
  input.wells[0].perforations[0].skin = 1.5;
  Scenario scenario(input, Request());

  const Values p = scenario.run(50, 200);

  const double scale = 1e-3 * 0.001 / (4 * M_PI * 1e-13 * 10);
  const auto drawdown = [&](double r) {
    return -scale * std::expint(-r * r * 0.2 * 0.001 * 1e-9 / (4 * 1e-13 * 1e4));
  };
  EXPECT_NEAR((2e7 - only_well(scenario).p[0]) / (drawdown(0.1) + 3 * scale), 1, 2e-3);
  for (const int i : {3, 6, 10})
    EXPECT_NEAR((2e7 - p[30 * 61 + 30 + i]) / drawdown(10.0 * i), 1, 0.015) << i;
}

// One cell, steady: the source's rate crosses the perforation, and the well's column is at rest.
TEST(Wells, ASlantedWellCarriesItsPressureToTheReferenceElevation) {
  Case input = reservoir({1, 1, 1}, {100, 100, 10});
  input.regions[0].material.pores = {};
  input.gravity = {0, 0, -10};
  input.sources = {value_in(Everywhere{}, -2)};
  Well well = vertical_well(input, 0, 0, producer(Control::bhp, 1e7, 1));
  well.controls.reference_elevation = 500;
  well.nodes = {{0, 50, 90}, {20, 50, 40}, {40, 50, 8}, {90, 50, 2}};
  well.perforations = {{{}, "toe", {80, 50, 3.2}, 2, 4e-12}};
  input.wells = {well};
  Scenario scenario(input);

  EXPECT_NEAR(scenario.run(1, 1)[0], 1e7 + 1e4 * (500 - 3.2) + 2 / (4e-12 * 1e6), 1e-2);
  EXPECT_LT(largest_difference(only_well(scenario).q, {-2, -2, -2}), 1e-8);
}

TEST(Wells, TheControlFollowsWhicheverLimitBinds) {
  Case input = reservoir({5, 5, 4}, {100, 100, 20});
  WellControls controls = producer(Control::bhp, 1.9e7, 0);
  controls.rate = {{{0, 5e4, 6e4, 1e9}}, {1e-3, 0, 1e-6, 1e-6}, Interpolation::lower};
  input.wells = {vertical_well(input, 50, 50, controls)};
  Scenario scenario(input, Request());
  const auto rate = [&] { return volume_rate(input.wells[0], only_well(scenario)); };

  scenario.run(1, 1e4);
  EXPECT_EQ(only_well(scenario).control, Control::rate);
  EXPECT_NEAR(rate(), -1e-3, 1e-12);

  scenario.run(4, 1e4);
  EXPECT_EQ(only_well(scenario).control, Control::bhp);
  EXPECT_NEAR(only_well(scenario).p[0], 1.9e7, 1e-3);
  EXPECT_GT(rate(), -5e-4);

  const double mass = scenario.reservoir.state().balance.present;
  scenario.run(1, 1e4);
  EXPECT_TRUE(only_well(scenario).shut);
  EXPECT_NEAR(scenario.reservoir.state().balance.present / mass, 1, 1e-12);

  scenario.run(1, 1e4);
  EXPECT_NEAR(rate(), -1e-6, 1e-15);
}

TEST(Wells, AProducerBelowItsLimitStopsUntilItCanFlowAgain) {
  Case input = reservoir({1, 1, 1}, {100, 100, 10});
  input.sources = {value_in(Everywhere{}, -0.02)};  // 1 Pa/s.
  input.wells = {vertical_well(input, 25, 50, producer(Control::rate, 2.1e7, 1e-5))};
  Scenario scenario(input);

  EXPECT_NEAR(scenario.run(9, 1e5)[0], 2.09e7, 1e-3);
  EXPECT_EQ(only_well(scenario).control, Control::stopped);
  EXPECT_EQ(only_well(scenario).q[0], 0);

  scenario.run(3, 1e5);
  EXPECT_EQ(only_well(scenario).control, Control::rate);
  EXPECT_NEAR(only_well(scenario).q[0], -0.01, 1e-12);
}

/// Two layers without a connection, held at 3e7 and 1e7 Pa, and a producer in both.
Case two_layers(const WellControls& controls) {
  Case input = reservoir({1, 1, 2}, {100, 100, 20});
  input.regions[0].permeability[2] = 0;
  input.dirichlet = {value_in(slab(2, 0, 10), 3e7), value_in(slab(2, 10, 20), 1e7)};
  input.wells = {vertical_well(input, 50, 50, controls)};
  for (Perforation& perforation : input.wells[0].perforations) perforation.index = 1e-15;
  return input;
}

TEST(Wells, AStoppedWellKeepsItsCrossflow) {
  Scenario scenario(two_layers(producer(Control::bhp, 2.5e7, 1)));

  scenario.run(1, 1);

  EXPECT_EQ(only_well(scenario).control, Control::stopped);
  EXPECT_LT(largest_difference(only_well(scenario).q, {0, -1e-9 * 1e7}), 1e-10);
}

TEST(Wells, WithoutCrossflowOnlyTheHigherLayerFlows) {
  for (const auto& [bhp, rate] : {std::pair{2.5e7, -1e-9 * 5e6}, {3.5e7, 0.0}}) {
    WellControls controls = producer(Control::rate, bhp, 1);
    controls.crossflow = false;
    Scenario scenario(two_layers(controls));

    scenario.run(1, 1);

    EXPECT_LT(largest_difference(only_well(scenario).q, {rate, rate}), 1e-10);
  }
}

// Without compressibility the producer can take only what is injected, whatever it starts on.
TEST(Wells, InAClosedReservoirTheWellThatAsksForMoreGoesToItsLimit) {
  for (const double injected : {1e-3, 3e-3}) {
    Case input = reservoir({5, 1, 1}, {500, 100, 10});
    input.regions[0].material.pores = {};
    const WellControls injector{"in", true, Control::rate, constant(3e7), constant(injected)};
    input.wells = {vertical_well(input, 50, 50, producer(Control::rate, 1e7, 2e-3)),
                   vertical_well(input, 450, 50, injector)};
    for (Well& well : input.wells) well.perforations[0].index = 1e-11;
    Scenario scenario(input);

    const Values p = scenario.run(2, 1e5);

    const double rate = std::min(injected, 2e-3);
    EXPECT_NEAR(only_well(scenario).q[0], -1000 * rate, 1e-8);
    EXPECT_NEAR(injected < 2e-3 ? p[0] - 1e7 : 3e7 - p[4], rate * 0.001 / 1e-11, 0.01);
  }
}

TEST(Wells, PerforationsInOneCellShareItsIndex) {
  Case input = reservoir({1, 1, 1}, {100, 100, 10});
  input.wells = {vertical_well(input, 50, 50, producer(Control::bhp, 1e7, 1))};
  const double with_one = Scenario(input).run(1, 100)[0];

  input.wells[0].perforations.push_back({{}, "second", {50, 50, 2}, 0});

  EXPECT_NEAR(Scenario(input).run(1, 100)[0], with_one, 1e-4);
}

TEST(Wells, WhatIsInjectedIsInTheCellsOrInTheBore) {
  Case input = reservoir({4, 4, 80}, {80, 80, 160});
  input.gravity = {0, 0, -9.81};
  input.regions[0].material.fluid.compressibility = 1e-8;
  WellControls controls{"controls", true, Control::rate, constant(1e8), constant(1e-3)};
  controls.rate_at_surface = true;
  controls.surface_pressure = 1e6;
  input.wells = {vertical_well(input, 30, 50, controls)};
  Scenario scenario(input, Request());
  const auto in_bore = [&] {
    double mass = 0;
    for (const double p : only_well(scenario).p) mass += M_PI * 0.01 * 2 * 1000 * (1 + 1e-8 * p);
    return mass;
  };
  const double before = in_bore();

  scenario.run(3, 1e4);

  const Balance& cells = scenario.reservoir.state().balance;
  EXPECT_NEAR(cells.present - cells.initial + in_bore() - before, 1010 * 1e-3 * 3e4, 1e-3);
  EXPECT_NEAR(cells.error(), 0, 1e-10);
}

// The well takes a net 1e-9 m^3/s.
TEST(Wells, FluidCrossesBetweenLayersThroughTheBore) {
  Scenario scenario(two_layers(producer(Control::rate, 1e5, 1e-9)));

  scenario.run(1, 1);

  EXPECT_NEAR(only_well(scenario).p[0], 2e7 - 500, 1e-2);
  EXPECT_NEAR(only_well(scenario).q[1], -1e-9 * (1e7 + 500), 1e-12);
}

TEST(Wells, AStepOfARoundingErrorLeavesTheRatesAsTheyWere) {
  Case input = reservoir({3, 3, 7}, {90, 90, 33});
  input.gravity = {0, 0, -9.81};
  input.regions[0].material.fluid.compressibility = 4.5e-10;
  input.wells = {vertical_well(input, 45, 45, producer(Control::bhp, 1.9e7, 1))};
  Scenario scenario(input);
  scenario.run(10, 0.1);
  const WellState before = only_well(scenario);

  scenario.run(1, 1e-16);

  EXPECT_LT(largest_difference(only_well(scenario).q, before.q), 1e-6 * std::abs(before.q[0]));
}

// Each of these faces is between two ranks, if there are four.
TEST(Wells, APerforationOnAFaceOpensTheCellWithTheLowerId) {
  Case input = reservoir({4, 1, 1}, {40, 10, 10});
  for (const double x : {10, 20, 30})
    input.wells.push_back(vertical_well(input, x, 5, producer(Control::bhp, 1e7, 1)));
  const Mesh mesh = mesh_of(input);

  std::vector<GlobalIndex> ids;
  for (const Completion& completion :
       complete_wells(mesh, make_initial_fields(mesh, input, EmptySets::refuse), input))
    ids.push_back(completion.id);

  EXPECT_THAT(ids, ElementsAre(0, 1, 2));
}

TEST(Wells, ARateThatFallsToZeroShutsTheWell) {
  Case input = reservoir({3, 3, 1}, {90, 90, 10});
  WellControls controls = producer(Control::rate, 1e7, 0);
  controls.rate = {{{0, 150, 1000}}, {1e-4, 0, 0}, Interpolation::lower};
  input.wells = {vertical_well(input, 45, 45, controls)};
  Scenario scenario(input);

  scenario.run(4, 100);

  EXPECT_TRUE(only_well(scenario).shut);
  EXPECT_NEAR(scenario.reservoir.state().balance.outflow, 1e-4 * 100 * 1000, 1e-6);
}

TEST(Wells, APerforationThatCannotWorkIsRefused) {
  const auto error_with = [](double x, double skin) {
    Case input = reservoir({4, 1, 1}, {40, 10, 10});
    input.wells = {vertical_well(input, x, 5, producer(Control::bhp, 1e7, 1))};
    input.wells[0].perforations[0].skin = skin;
    return error_from([&] { const Scenario scenario(input); });
  };

  EXPECT_THAT(error_with(41, 0), HasSubstr("is outside the mesh"));
  EXPECT_THAT(error_with(35, -5), HasSubstr("skin"));
}

}  // namespace
}  // namespace flow3d::test
