#include "core/config.hpp"
#include "support/errors.hpp"
#include "support/scenario.hpp"

namespace flow3d::test {
namespace {

/// A fluid that doubles in density over the pressure range, pushed from one corner to the other.
Case nonlinear_case() {
  Case input = box_case({4, 3, 3}, {40, 30, 15});
  input.gravity = {0, 0, -9.81};
  input.regions[0].material.fluid.compressibility = 1e-7;
  input.dirichlet = {value_in(Box{{0, 0, 0}, {10, 10, 5}}, 1e7)};
  input.sources = {value_in(Box{{30, 20, 10}, {40, 30, 15}}, 0.5)};
  return input;
}

TEST(Newton, EverySolverTakesTheSameIterationsToTheSameAnswer) {
  Scenario reference(nonlinear_case());
  const Values expected = reference.run(2, 5000);

  for (const Backend backend : {Backend::kokkos, Backend::hypre}) {
    if (backend == Backend::hypre && !config::has_hypre) continue;
    for (const Method method : {Method::cg, Method::bicgstab}) {
      Request request = default_solver();
      request.backend = backend;
      request.method = method;
      request.preconditioner = Preconditioning::amg;
      Scenario scenario(nonlinear_case(), request);

      EXPECT_LT(largest_difference(scenario.run(2, 5000), expected), 1e-3);
      EXPECT_EQ(scenario.reservoir.state().effort.newton_iterations,
                reference.reservoir.state().effort.newton_iterations);
    }
  }
}

TEST(Newton, AClosedBoxGainsExactlyWhatIsInjected) {
  Case input = nonlinear_case();
  input.dirichlet.clear();
  input.sources = {value_in(slab(2, 0, 5), -2)};
  Scenario scenario(input);

  const Values p = scenario.run(3, 1000);

  double mass = 0;
  for (const double pressure : p) mass += 500 * 0.2 * 1000 * (1 + 1e-7 * pressure);
  EXPECT_NEAR(mass - 36 * 500 * 0.2 * 1000, 6000, 1e-4);
  EXPECT_NEAR(scenario.reservoir.state().balance.present, mass, 1e-6);
}

TEST(Newton, TheBalanceClosesWithPinsAndSources) {
  Scenario scenario(nonlinear_case());

  scenario.run(3, 5000);

  const Balance& balance = scenario.reservoir.state().balance;
  EXPECT_NEAR(balance.outflow, 7500, 1e-6);
  EXPECT_GT(balance.inflow, 1e5);
  EXPECT_NEAR(balance.error(), 0, 1e-11);
}

TEST(Newton, AFailedAttemptLeavesNoTrace) {
  Case input = nonlinear_case();
  input.newton.max_norm = 1e3;
  Scenario scenario(input);

  EXPECT_THAT(scenario.reservoir.attempt({0, 1e12}).failure, HasSubstr("maxAllowedResidualNorm"));
  EXPECT_EQ(scenario.run(1, 100), Scenario(input).run(1, 100));
}

TEST(Newton, TheLastUpdateIsNeverTested) {
  Case input = box_case({3, 1, 1}, {3, 1, 1});
  input.dirichlet = {value_in(slab(0, 0, 1), 1e5)};

  input.newton.limit_is_given = true;
  input.newton.max_iterations = 1;
  EXPECT_FALSE(Scenario(input).reservoir.attempt({0, 1}).converged());
  input.newton.max_iterations = 2;
  EXPECT_TRUE(Scenario(input).reservoir.attempt({0, 1}).converged());
}

TEST(Newton, UpdatesAreHeldToTheLargestPressureChange) {
  Case input = box_case({3, 1, 1}, {3, 1, 1});
  input.dirichlet = {value_in(slab(0, 0, 1), 1e5)};
  input.newton.max_pressure_change = 3e4;

  EXPECT_EQ(Scenario(input).reservoir.attempt({0, 1}).iterations, 4);
  input.dirichlet = {value_in(Everywhere{}, 1e5)};
  EXPECT_LT(largest_difference(Scenario(input).run(1, 1), {1e5, 1e5, 1e5}), 1e-6);
}

TEST(Newton, ANegativePressureFailsTheStepOnRequest) {
  Case input = nonlinear_case();
  input.dirichlet.clear();
  EXPECT_TRUE(Scenario(input).reservoir.attempt({0, 100}).converged());

  input.newton.allow_negative_pressure = false;
  EXPECT_THAT(Scenario(input).reservoir.attempt({0, 100}).failure, HasSubstr("negative"));
}

// One cell with m = m_0 (1 + c p)^2, which must grow ninefold: the first update goes to c p = 4,
// and half of it to the answer, c p = 2.
TEST(Newton, TheLineSearchHalvesAnUpdateThatOvershoots) {
  Case input = box_case({1, 1, 1}, {1, 1, 1});
  input.regions[0].material.fluid.compressibility =
      input.regions[0].material.pores.compressibility = 1e-6;
  input.sources = {value_in(Everywhere{}, -8 * 200)};
  Scenario searching(input);
  input.newton.line_search.action = LineSearchAction::none;
  Scenario plain(input);

  EXPECT_NEAR(searching.run(1, 1)[0], 2e6, 1e-4);
  EXPECT_NEAR(plain.run(1, 1)[0], 2e6, 1e-4);
  EXPECT_EQ(searching.reservoir.state().effort.newton_iterations, 2);
  EXPECT_GT(plain.reservoir.state().effort.newton_iterations, 4);
}

TEST(Newton, ASealedCellKeepsItsPressure) {
  Case input = box_case({3, 1, 1}, {3, 1, 1});
  input.initial_values = {{value_in(Everywhere{}, 7), Field::pressure},
                          {value_in(slab(0, 2, 3), 0), Field::permeability}};
  input.dirichlet = {value_in(slab(0, 0, 1), 1e5)};

  EXPECT_LT(largest_difference(Scenario(input).run(1, 1), {1e5, 1e5, 7}), 1e-5);
}

TEST(Newton, TheAdaptiveToleranceFollowsTheResidualWithinItsBounds) {
  Forcing forcing;
  EXPECT_EQ(next_tolerance(forcing, 1e-3, 1e-9), 1e-6);

  forcing.adaptive = true;
  EXPECT_DOUBLE_EQ(next_tolerance(forcing, 1e-3, 1e-4), 1e-5);
  EXPECT_DOUBLE_EQ(next_tolerance(forcing, 1e-3, 1e-9), 1e-6);
  EXPECT_EQ(next_tolerance(forcing, 1e-6, 1e-9), 1e-8);
  EXPECT_EQ(next_tolerance(forcing, 1e-3, 5), 1e-3);
}

}  // namespace
}  // namespace flow3d::test
