// Faces, aquifers, walls and the permeability laws, against solutions in closed form.

#include <cmath>

#include "support/errors.hpp"
#include "support/scenario.hpp"

namespace flow3d::test {
namespace {

Box plane(double x) { return slab(0, x, x); }

/// A bar of unit section between faces at 3e6 and 1e6 Pa.
Case bar(int cells) {
  Case input = box_case({cells, 1, 1}, {8, 1, 1});
  input.face_pressures = {value_in(plane(0), 3e6), value_in(plane(8), 1e6)};
  input.newton.max_iterations = 20;
  return input;
}

double steady_rate(const Case& input) {
  Scenario scenario(input);
  scenario.run(1, 1);
  EXPECT_NEAR(scenario.reservoir.state().balance.error(), 0, 1e-10);
  return scenario.reservoir.state().balance.inflow;
}

TEST(Boundary, FacePressuresActAtTheFaces) {
  const Values p = Scenario(bar(8)).run(1, 1);

  for (int i = 0; i < 8; ++i) EXPECT_NEAR(p[i], 3e6 - 2.5e5 * (i + 0.5), 1e-2);
  EXPECT_NEAR(steady_rate(bar(8)), 1e6 * 1e-13 * 2.5e5, 1e-10);
}

// A multiplier M on a face makes the metre between the centres resist as 1 / M metres do.
TEST(Boundary, AMultiplierScalesOneConnection) {
  Case input = bar(8);
  input.face_multipliers = {value_in(plane(4), 0.1)};
  EXPECT_NEAR(steady_rate(input), 1e-7 * 2e6 / (7 + 10), 1e-10);

  input.face_multipliers = {value_in(plane(0), 0.25)};
  EXPECT_NEAR(steady_rate(input), 1e-7 * 2e6 / (7.5 + 2), 1e-10);
}

TEST(Boundary, AnInnerFaceHoldsBothItsSides) {
  Case input = bar(8);
  input.face_pressures = {value_in(plane(4), 2e6)};
  EXPECT_LT(largest_difference(Scenario(input).run(1, 1), Values(8, 2e6)), 1e-2);
}

TEST(Boundary, ARegionThatIsNotSimulatedIsAWall) {
  Case input = bar(1);
  input.mesh.axes[0] = {{0, 3, 5, 8}, {3, 2, 3}, {0, 0, 0}};
  input.mesh.block_at = {0, 1, 0};
  input.region_of_block = {0, 1};
  input.regions.push_back(input.regions[0]);
  input.regions[1].simulated = false;

  const Values p = Scenario(input).run(1, 1);

  EXPECT_NEAR(p[2], 3e6, 1e-2);
  EXPECT_NEAR(p[5], 1e6, 1e-2);
}

// Kirchhoff: the steady rate is (rho / mu) / L times the integral of k dp.
TEST(Boundary, EachPermeabilityLawGivesKirchhoffsRate) {
  using Kind = PermeabilityLaw::Kind;
  const auto expect_rate = [](Kind kind, const std::function<double(double)>& k) {
    Case input = bar(400);
    input.initial_values = {{value_in(Everywhere{}, 2e6), Field::pressure}};
    input.regions[0].material.permeability = {kind, {5e-7, 5e-7, 5e-7}, 1e6, 3e-13};
    input.regions[0].material.pores = {0, kind == Kind::carman_kozeny ? 1e-7 : 0};
    input.newton.tolerance = 1e-7;
    Scenario scenario(input);
    scenario.run(3, 1e7);
    const double before = scenario.reservoir.state().balance.inflow;
    scenario.run(1, 1e3);

    double integral = 0;
    for (int n = 0; n < 1000; ++n) integral += k(1e6 + 2e3 * (n + 0.5)) * 2e3;
    EXPECT_NEAR((scenario.reservoir.state().balance.inflow - before) / (1e3 * 1e6 * integral / 8),
                1, 1e-4);
  };

  expect_rate(Kind::exponential, [](double p) { return 1e-13 * std::exp(5e-7 * (p - 1e6)); });
  expect_rate(Kind::hyperbolic,
              [](double p) { return 3e-13 / (1 + 2 * std::exp(-5e-7 * (p - 1e6))); });
  expect_rate(Kind::carman_kozeny, [](double p) {
    const double phi = 0.2 * (1 + 1e-7 * p);
    return 1e-13 * std::pow(phi, 3) / std::pow(1 - phi, 2);
  });
}

// The influence function is the drop at a constant rate: p = p_a - q t_c P(t / t_c) / beta. For
// P = 1 + tau / 2, Carter and Tracy's steps are exact.
TEST(Boundary, AnAquiferFollowsItsInfluenceFunction) {
  Case input = box_case({1, 3, 2}, {1, 3, 2});
  input.gravity = {0, 0, -10};
  input.regions[0].permeability = {1e-6, 1e-6, 1e-6};
  input.newton.tolerance = 1e-6;
  input.sources = {value_in(Everywhere{}, 2)};
  input.aquifers = {{value_in(plane(0), 0), 5e6, -10, 1000, 100, 1e-6, {{{0, 100}}, {1, 51}}}};
  Scenario scenario(input);

  const Values p = scenario.run(4, 100);

  EXPECT_NEAR(p[0], 5e6 - 1e4 * 10.5 - 0.002 * 100 * (1 + 4.0 / 2) / 1e-6, 0.1);
  EXPECT_NEAR(scenario.reservoir.state().drained.at(0), 0.002 * 400, 1e-6);
}

TEST(Boundary, AnEquilibriumIsTheExactColumnAndStaysAtRest) {
  constexpr double c = 1e-9;
  Case input = box_case({2, 1, 20}, {10, 10, 200});
  input.gravity = {0, 0, -9.81};
  input.regions[0].material.fluid.compressibility = c;
  Equilibrium& equilibrium = input.equilibria.emplace_back();
  equilibrium.blocks = {true};
  equilibrium.datum_elevation = 77;
  equilibrium.datum_pressure = 4e6;
  Scenario scenario(input);

  const Values start = by_id(scenario.mesh, scenario.fields.pressure);

  for (int k = 0; k < 20; ++k)
    EXPECT_NEAR(start[2 * k + 1], ((1 + c * 4e6) * std::exp(-9810 * c * (10 * k + 5 - 77)) - 1) / c,
                1e-2);
  EXPECT_LT(largest_difference(scenario.run(2, 1e5), start), 1e-2);
}

}  // namespace
}  // namespace flow3d::test
