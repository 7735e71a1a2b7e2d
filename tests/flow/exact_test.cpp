// Flow against solutions in closed form.

#include <gtest/gtest.h>

#include <cmath>

#include "support/scenario.hpp"

namespace flow3d::test {
namespace {

InitialValue from_profile(Field field, int axis, const Values& coordinates, const Values& values) {
  InitialValue initial{value_in(Everywhere{}, 1), field};
  initial.specification.function = profile(axis, coordinates, values);
  return initial;
}

Values centres(int cells, double size) {
  Values x(cells);
  for (int i = 0; i < cells; ++i) x[i] = (i + 0.5) * size / cells;
  return x;
}

// Resistances in series: the pressure falls in proportion to the integral of dx / k.
TEST(Exact, SteadyFlowAcrossLayersAlongEachAxis) {
  const Values k{1e-13, 1e-13, 2e-15, 2e-15, 2e-15, 5e-12, 5e-12, 3e-14};
  Values resistance{0};
  for (int i = 1; i < 8; ++i) resistance.push_back(resistance.back() + 1 / k[i - 1] + 1 / k[i]);

  for (int axis = 0; axis < 3; ++axis) {
    Index3 cells{2, 2, 2};
    cells[axis] = 8;
    Vec3 size{3, 3, 3};
    size[axis] = 16;
    Case input = box_case(cells, size);
    input.initial_values = {from_profile(Field::permeability, axis, centres(8, 16), k)};
    input.dirichlet = {value_in(slab(axis, 0, 2), 3e6), value_in(slab(axis, 14, 16), 1e6)};
    Scenario scenario(input);

    const Values p = scenario.run(1, 10);

    for (int id = 0; id < 32; ++id) {
      EXPECT_NEAR(p[id], 3e6 - 2e6 * resistance[(id >> axis) % 8] / resistance.back(), 1e-2);
    }
    const double mass_rate = 1000 / 0.001 * 9 * 2e6 / resistance.back();
    EXPECT_NEAR(scenario.reservoir.state().balance.inflow / (10 * mass_rate), 1, 1e-7);
  }
}

// Side by side, layers carry flow in proportion to their permeability, under one linear
// pressure.
TEST(Exact, SteadyFlowAlongLayers) {
  Case input = box_case({6, 1, 3}, {60, 2, 3});
  input.initial_values = {
      from_profile(Field::permeability, 2, centres(3, 3), {1e-12, 1e-15, 4e-14})};
  input.dirichlet = {value_in(slab(0, 0, 10), 5e5), value_in(slab(0, 50, 60), 0)};
  Scenario scenario(input);

  const Values p = scenario.run(1, 1);

  for (int id = 0; id < 18; ++id) EXPECT_NEAR(p[id], 5e5 - 1e5 * (id % 6), 1e-2);
  EXPECT_NEAR(scenario.reservoir.state().balance.outflow, 1e6 * 2 * (1e-12 + 1e-15 + 4e-14) * 1e4,
              1e-9);
}

// dp/dz = -rho g with rho = rho_0 (1 + c p) gives 1 + c p = (1 + c p_top) exp(rho_0 g c depth).
TEST(Exact, AHydrostaticColumnIsReachedAndThenStaysAtRest) {
  constexpr double c = 1e-9;
  Case input = box_case({2, 2, 20}, {10, 10, 200});
  input.gravity = {0, 0, -9.81};
  input.regions[0].material.fluid.compressibility = c;
  input.dirichlet = {value_in(slab(2, 190, 200), 1e6)};
  Values exact(20);
  for (int k = 0; k < 20; ++k)
    exact[k] = ((1 + c * 1e6) * std::exp(9810 * c * 10 * (19 - k)) - 1) / c;

  const Values reached = Scenario(input).run(6, 2.5e6);
  input.initial_values = {from_profile(Field::pressure, 2, centres(20, 200), exact)};
  input.dirichlet.clear();
  const Values kept = Scenario(input).run(3, 1e4);

  for (int id = 0; id < 80; ++id) {
    EXPECT_NEAR(reached[id], exact[id / 4], 1e-2);
    EXPECT_NEAR(kept[id], exact[id / 4], 1e-2);
  }
}

/// In a closed bar with constant density, p = P cos(pi x / L) exp(-rate t) exactly.
struct DecayingMode {
  static constexpr double L = 100;
  static constexpr double P = 1e6;
  static constexpr double c = 1e-9;
  static constexpr double rate = 1e-13 / (0.2 * 0.001 * c) * M_PI * M_PI / (L * L);

  static Values wave(int cells, double amplitude) {
    Values p = centres(cells, L);
    for (double& x : p) x = amplitude * std::cos(M_PI * x / L);
    return p;
  }

  /// The pressure at t = 1 / rate.
  static Values simulate(int cells, int steps) {
    Case input = box_case({cells, 1, 1}, {L, 1, 1});
    input.regions[0].material.pores.compressibility = c;
    input.initial_values = {from_profile(Field::pressure, 0, centres(cells, L), wave(cells, P))};
    return Scenario(input).run(steps, 1 / rate / steps);
  }
};

// The reference is discrete in time and exact in space, which leaves the error in space alone.
TEST(Exact, DiffusionIsOfSecondOrderInSpace) {
  const auto error = [](int cells) {
    return largest_difference(DecayingMode::simulate(cells, 4),
                              DecayingMode::wave(cells, DecayingMode::P / std::pow(1.25, 4)));
  };
  const Values errors{error(8), error(16), error(32)};

  EXPECT_NEAR(std::log2(errors[0] / errors[1]), 2, 0.05);
  EXPECT_NEAR(std::log2(errors[1] / errors[2]), 2, 0.02);
}

TEST(Exact, DiffusionIsOfFirstOrderInTime) {
  const auto error = [](int steps) {
    return largest_difference(DecayingMode::simulate(64, steps),
                              DecayingMode::wave(64, DecayingMode::P / M_E));
  };
  const Values errors{error(4), error(8), error(16)};

  EXPECT_NEAR(std::log2(errors[0] / errors[1]), 1, 0.1);
  EXPECT_NEAR(std::log2(errors[1] / errors[2]), 1, 0.05);
}

// Between two Dirichlet cells the flux is rho(p_up) k A (p_up - p_down) / (mu(p_up) h).
TEST(Exact, TheMobilityIsTheUpstreamOne) {
  Case input = box_case({2, 1, 1}, {20, 2, 3});
  input.regions[0].material.fluid = {0, 800, 1e-8, 0.002, 5e-8};
  input.dirichlet = {value_in(slab(0, 0, 10), 1e6), value_in(slab(0, 10, 20), 9e6)};
  Scenario scenario(input);
  scenario.run(1, 1);
  const double before = scenario.reservoir.state().balance.outflow;

  scenario.run(1, 1);

  const double expected = 800 * 1.09 / (0.002 * 1.45) * 1e-13 * 6 * 8e6 / 10;
  EXPECT_NEAR((scenario.reservoir.state().balance.outflow - before) / expected, 1, 1e-12);
}

}  // namespace
}  // namespace flow3d::test
