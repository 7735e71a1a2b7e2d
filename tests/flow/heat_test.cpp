// Heat, against solutions in closed form and against its own conservation.

#include <cmath>

#include "core/config.hpp"
#include "support/errors.hpp"
#include "support/scenario.hpp"

namespace flow3d::test {
namespace {

constexpr double water_capacity = 4000;                  // J/(kg K)
constexpr double bulk_capacity = 0.2 * 4e6 + 0.8 * 2e6;  // J/(m^3 K)

Box plane(int axis, double x) { return slab(axis, x, x); }

/// At 80 degrees, with a fluid that does not change with the temperature.
Case hot_box(const Index3& cells, const Vec3& size, double conductivity = 2) {
  Case input = box_case(cells, size);
  input.heat = {0, 0, water_capacity};
  input.temperature = 80;
  input.regions[0].thermal = {{}, {0, 0, 2e6, 0}, {0, conductivity * Vec3{1, 1, 1}}, "", ""};
  input.initial_values = {{value_in(Everywhere{}, 2e7)}};
  input.newton.tolerance = 1e-9;
  input.newton.max_iterations = 20;
  input.newton.forcing.tolerance = 1e-6;
  return input;
}

Request two_stage(Backend backend = Backend::kokkos) {
  Request request;
  request.backend = backend;
  request.block_size = 2;
  return request;
}

Values temperatures(const Scenario& scenario) {
  return by_id(scenario.mesh, to_host(scenario.reservoir.fields().back()));
}

Values temperatures_after(const Case& input, int steps, double dt,
                          const Request& request = two_stage()) {
  Scenario scenario(input, request);
  scenario.run(steps, dt);
  EXPECT_NEAR(scenario.reservoir.state().energy.value().error(), 0, 1e-8);
  return temperatures(scenario);
}

WellControls controls(bool injector, Control control, double rate, double bhp) {
  WellControls made{"controls", injector, control, {{{0}}, {bhp}}, {{{0}}, {rate}}};
  if (injector) made.injection_temperature = 30;
  return made;
}

/// Every law and every kind of condition at once, with temperatures counted from `zero`.
Case everything(Control injection, Control production, double zero = 0) {
  Case input = hot_box({6, 4, 4}, {120, 80, 40});
  input.gravity = {0, 0, -9.81};
  input.heat = {zero + 10, 1e5, water_capacity};
  Region& region = input.regions[0];
  region.material = {{2e7, 1000, 5e-10, 1e-3, 1e-9, Law::exponential},
                     {2e7, 3e-10},
                     {PermeabilityLaw::Kind::exponential, {1e-8, 2e-8, 3e-8}, 2e7}};
  region.thermal = {{zero + 20, 5e-4, {{zero, 1.5}, {zero + 50, 0.6}, {zero + 200, 0.2}}},
                    {zero + 5, 1e6, 2e6, 2e3},
                    {zero + 20, {200, 300, 100}, {-0.3, 0.2, 0.4}},
                    "",
                    ""};
  input.initial_values.push_back({value_in(Everywhere{}, 1), Field::temperature});
  input.initial_values.back().specification.function = profile(0, {0, 120}, {zero + 60, zero + 90});
  input.dirichlet = {value_in(Box{{39, 59, 29}, {61, 81, 41}}, 2.05e7)};
  input.cell_temperatures = {value_in(Box{{59, 59, 29}, {81, 81, 41}}, zero + 150)};
  input.face_pressures = {value_in(plane(0, 0), 2.03e7)};
  input.face_temperatures = {value_in(plane(0, 0), zero - 40), value_in(plane(2, 0), zero + 95)};
  input.sources = {value_in(slab(0, 40, 60), -3), value_in(slab(0, 40, 80), 2)};
  input.sources[0].temperature = zero + 15;
  input.aquifers = {{value_in(plane(0, 120), 0), 2.02e7, 20, 990, 1e7, 1e-1, {{{0, 1e3}}, {1, 2}}}};
  input.aquifers[0].faces.temperature = zero + 40;
  input.wells = {vertical_well(input, 30, 10,
                               controls(true, injection, injection == Control::rate ? 0.01 : 9,
                                        injection == Control::rate ? 9e7 : 2.2e7)),
                 vertical_well(input, 90, 30,
                               controls(false, production, production == Control::rate ? 0.01 : 9,
                                        production == Control::rate ? 1e5 : 1.9e7))};
  input.wells[0].controls.injection_temperature = zero + 30;
  for (Well& well : input.wells) well.thermal = region.thermal.fluid;
  return input;
}

// Along Newton's direction, every equation's residual must shrink by the fraction moved.
TEST(Heat, TheJacobianIsExact) {
  for (const auto& [injection, production] :
       {std::pair(Control::rate, Control::bhp), std::pair(Control::bhp, Control::rate)}) {
    Case input = everything(injection, production);
    input.dirichlet[0].scale = 2e7;
    const Mesh mesh = mesh_of(input);
    const InitialFields fields = make_initial_fields(mesh, input, EmptySets::refuse);
    const Placement placement = place_conditions(mesh, fields, input, EmptySets::refuse);
    const Model model = make_model(space, mesh, fields, input, placement.completions);
    const Vector old_p = with_ghosts(space, "old", fields.pressure, model.halo(), 2e7);
    const Vector p = with_ghosts(space, "p", fields.pressure, model.halo(), 2e7);
    SourceTerms sources{{space, mesh, fields, input, placement, model.pattern.matrix.halo},
                        {space, mesh, fields, input, placement},
                        {model, input, placement.completions, p},
                        {space, mesh, input}};
    Heat heat(model, mesh, fields, input, placement, sources);
    std::vector<WellState> wells = sources.wells.states();
    wells[0].temperature = wells[1].temperature = 55;
    heat.restore(fields.temperature.values, wells);
    const Vector mass("mass", model.cells());
    compute_mass(model, p, mass);
    heat.take_stock(mass);
    const Step step{1e5,
                    old_p,
                    mass,
                    sources.conditions.dirichlet_pressure(),
                    sources.conditions.withdrawal(),
                    {0, 1e5}};
    sources.conditions.update(step.span, p);
    sources.boundary.begin_step(step.span);
    heat.begin_step(step.span);
    sources.wells.begin_step(step.span, p);
    LinearSolver solver(heat.system().jacobian, heat.adapt(make_plan_for_jacobian(two_stage())));

    const auto assemble_rhs = [&] {
      heat.assemble(step, p);
      sources.boundary.assemble(model, step, p, heat.mass());
      sources.wells.assemble(step, p, heat.mass());
      heat.complete(step, p, 2e7, input.newton);
      return gathered(heat.system().jacobian.rows, heat.system().rhs);
    };
    const auto advance = [&](double fraction) {
      solver.setup();
      EXPECT_TRUE(solver.solve(heat.system().rhs, heat.solution(), {1e-11}).converged());
      heat.substitute_back();
      set_dirichlet_updates(space, step, p, heat.update());
      heat.follow(step);
      sources.wells.find_update(step, heat.update());
      axpby(space, fraction, heat.update().slice(0, model.cells()), 1, p.slice(0, model.cells()));
      model.halo().exchange(space, p);
      sources.wells.move(fraction);
      heat.move(fraction);
    };
    // Half an update sets the fluid in motion, and leaves every equation far from met.
    assemble_rhs();
    advance(0.5);
    const Values before = assemble_rhs();
    constexpr double fraction = 1e-5;
    advance(fraction);
    const Values after = assemble_rhs();

    EXPECT_GT(largest_difference(before, Values(before.size())), 1000);
    for (std::size_t i = 0; i < before.size(); ++i)
      EXPECT_NEAR((before[i] - after[i]) / fraction, before[i], 1e-3 * std::abs(before[i]) + 0.1)
          << "row " << i;
  }
}

TEST(Heat, EnergyIsConservedAndTheScaleOfTemperatureDoesNotMatter) {
  Scenario celsius(everything(Control::rate, Control::bhp), two_stage());
  const Values p = celsius.run(5, 1e6);
  Scenario kelvin(everything(Control::rate, Control::bhp, 273.15), two_stage());

  EXPECT_LT(largest_difference(kelvin.run(5, 1e6), p), 1e-2);
  Values shifted = temperatures(celsius);
  for (double& T : shifted) T += 273.15;
  EXPECT_LT(largest_difference(temperatures(kelvin), shifted), 1e-6);
  const Balance energy = celsius.reservoir.state().energy.value();
  EXPECT_GT(std::abs(energy.present - energy.initial), 0.01 * energy.initial);
  EXPECT_NEAR(energy.error(), 0, 1e-9);
  EXPECT_NEAR(celsius.reservoir.state().balance.error(), 0, 1e-9);
}

TEST(Heat, EverySolverGivesTheSame) {
  const Case input = everything(Control::bhp, Control::rate);
  const Values expected = temperatures_after(input, 3, 1e6);

  Request ilu = default_solver();
  ilu.block_size = 2;
  EXPECT_LT(largest_difference(temperatures_after(input, 3, 1e6, ilu), expected), 1e-5);
  if (!config::has_hypre) return;
  EXPECT_LT(
      largest_difference(temperatures_after(input, 3, 1e6, two_stage(Backend::hypre)), expected),
      1e-5);
}

// Ogata and Banks' solution for a half-space whose face is cooled by 50 K.
TEST(Heat, AFrontConvergesToTheAdvectionDiffusionSolution) {
  constexpr double length = 40;
  constexpr double time = 7e7;
  constexpr double darcy = 1e-7;
  constexpr double v = darcy * 1000 * water_capacity / bulk_capacity;
  constexpr double D = 2 / bulk_capacity;
  Values errors;
  for (const int cells : {40, 80, 160}) {
    Case input = hot_box({cells * 2, 1, 1}, {2 * length, 1, 1});
    input.face_pressures = {value_in(plane(0, 0), 2e7 + darcy * 1e-3 / 1e-13 * 2 * length),
                            value_in(plane(0, 2 * length), 2e7)};
    input.face_temperatures = {value_in(plane(0, 0), 30)};
    const Values T = temperatures_after(input, cells / 2, 2 * time / cells);

    Values exact;
    for (std::size_t i = 0; i < T.size(); ++i) {
      const double x = (static_cast<double>(i) + 0.5) * length / cells;
      const double spread = 2 * std::sqrt(D * time);
      exact.push_back(80 - 25 * (std::erfc((x - v * time) / spread) +
                                 std::exp(v * x / D) * std::erfc((x + v * time) / spread)));
    }
    errors.push_back(largest_difference(T, exact));
  }
  EXPECT_NEAR(errors[0] / errors[1], 2, 0.2);
  EXPECT_NEAR(errors[1] / errors[2], 2, 0.2);
  EXPECT_LT(errors[2], 0.01 * 50);
}

// Without conduction, the cold water of a doublet first arrives at Gringarten and Sauty's time
// t_0 = pi C h D^2 / (3 rho c Q). That which left at an angle a to the axis takes
// 3 (1 - a cot a) / sin^2 a times as long, and by then makes up the share a / pi of what is
// produced.
TEST(Heat, ADoubletConvergesToGringartenAndSautysBreakthrough) {
  constexpr double D = 200;
  constexpr double rate = 1e-3;
  constexpr double t_0 = M_PI * bulk_capacity * 10 * D * D / (3 * 1000 * water_capacity * rate);
  const auto cold_share = [](double t) {
    double a = 0;
    for (int bit = 1; bit < 20; ++bit) {
      const double trial = a + std::ldexp(M_PI, -bit);
      if (3 * (1 - trial / std::tan(trial)) < t / t_0 * std::pow(std::sin(trial), 2)) a = trial;
    }
    return a / M_PI;
  };
  Values errors;
  for (const int n : {8, 16, 32}) {
    const double h = D / n;
    Case input = hot_box({1, 1, 1}, {1, 1, 10}, 1e-6);
    input.mesh.axes[0] = {
        {-12 * D, -D - h / 2, 1.5 * D + h / 2, 12 * D}, {8, 5 * n / 2 + 1, 8}, {0.9, 0, -0.9}};
    input.mesh.axes[1] = {
        {-12 * D, -D - h / 2, D + h / 2, 12 * D}, {8, 2 * n + 1, 8}, {0.9, 0, -0.9}};
    input.mesh.block_at.assign(9, 0);
    input.newton.tolerance = 1e-6;
    input.wells = {vertical_well(input, 0, 0, controls(true, Control::rate, rate, 9e7)),
                   vertical_well(input, D, 0, controls(false, Control::rate, rate, 1e5))};
    Scenario scenario(input, two_stage());
    double error = 0;
    for (int step = 0; step < 2 * n; ++step) {
      scenario.run(1, t_0 / n);
      const double share = (80 - scenario.reservoir.state().wells[1].temperature.value()) / 50;
      error += std::abs(share - cold_share(scenario.time)) / (2 * n);
    }
    errors.push_back(error);
  }
  EXPECT_GT(errors[0] / errors[1], 1.3);
  EXPECT_GT(errors[1] / errors[2], 1.3);
  EXPECT_LT(errors[2], 0.025);
}

TEST(Heat, WhatEntersBringsItsOwnTemperature) {
  Case drained = hot_box({6, 1, 1}, {6, 1, 1}, 1e-9);
  drained.face_pressures = {value_in(plane(0, 6), 1.9e7)};
  Case by_face = drained;
  by_face.face_pressures.push_back(value_in(plane(0, 0), 2e7));
  Case by_source = drained;
  by_source.sources = {value_in(slab(0, 0, 1), -0.01)};
  Case by_aquifer = drained;
  by_aquifer.aquifers = {{value_in(plane(0, 0), 0), 2e7, 0, 1000, 1e9, 1e3, {{{0, 1e3}}, {1, 2}}}};

  // With no temperature given, it is the cell's first, even after the cell has cooled.
  for (Case input : {by_face, by_source, by_aquifer}) {
    input.cell_temperatures = {value_in(Everywhere{}, 10)};
    input.cell_temperatures[0].end = 1e8;
    EXPECT_LT(largest_difference(temperatures_after(input, 5, 1e8), Values(6, 80)), 1e-4);
  }
  by_face.face_temperatures = {value_in(plane(0, 0), 25)};
  by_source.sources[0].temperature = by_aquifer.aquifers[0].faces.temperature = 25;
  for (const Case& input : {by_face, by_source, by_aquifer})
    EXPECT_LT(largest_difference(temperatures_after(input, 4, 1e8), Values(6, 25)), 1e-4);
}

// With the conductivity 1 + T / 50, Kirchhoff's transform T + T^2 / 100 is linear in x.
TEST(Heat, TheSteadyStateOfAConductivityThatVaries) {
  Case input = hot_box({64, 1, 1}, {10, 1, 1}, 1);
  input.regions[0].thermal.conductivity.slope = {0.02, 0.02, 0.02};
  input.face_temperatures = {value_in(plane(0, 0), 0), value_in(plane(0, 10), 100)};
  input.schedule.end = 1;
  make_steady(input);
  Scenario scenario(input, two_stage());

  ASSERT_EQ(scenario.reservoir.find_steady_state().failure, "");

  const Values T = temperatures(scenario);
  for (int i = 0; i < 64; ++i) EXPECT_NEAR(T[i] + T[i] * T[i] / 100, 200 * (i + 0.5) / 64, 0.04);
  EXPECT_THAT(scenario.reservoir.powers(),
              ElementsAre(testing::DoubleNear(-20, 0.01), testing::DoubleNear(20, 0.01)));
}

// rho_0 exp(c dp - beta dT) must stay rho_0.
TEST(Heat, AClosedRegionKeepsItsMassInTheSteadyState) {
  Case input = hot_box({4, 2, 1}, {10, 1, 1});
  input.regions[0].material.fluid = {2e7, 1000, 5e-10, 1e-3, 0, Law::exponential};
  input.regions[0].thermal.fluid = {80, 4e-4};
  input.face_temperatures = {value_in(plane(0, 0), 120)};
  input.schedule.end = 1;
  make_steady(input);
  Scenario scenario(input, two_stage());

  ASSERT_EQ(scenario.reservoir.find_steady_state().failure, "");

  for (const double p : to_host(scenario.reservoir.pressure()))
    EXPECT_NEAR(p, 2e7 + 40 * 4e-4 / 5e-10, 1);
}

// Both heads have one pressure, so only the cold column's greater weight drives the flow.
TEST(Heat, AThermosiphonRunsInLongSteps) {
  Case input = hot_box({9, 9, 3}, {600, 600, 60});
  input.gravity = {0, 0, -9.81};
  input.newton = {};
  input.regions[0].material.fluid = {0, 1000, 4.5e-10, 1e-3, 0, Law::exponential};
  input.regions[0].thermal.fluid = {20, 4.5e-4, {{20, 1}, {50, 0.55}, {100, 0.28}}};
  input.equilibria = {{{}, "start", {true}, 2060, 6e5}};
  for (const bool injects : {true, false}) {
    Well& well = input.wells.emplace_back(
        vertical_well(input, injects ? 100 : 500, 300, controls(injects, Control::bhp, 0.2, 6e5)));
    well.thermal = input.regions[0].thermal.fluid;
    well.controls.reference_elevation = 2060;
    well.nodes.insert(well.nodes.begin(), well.nodes[0] + Vec3{0, 0, 2000});
    for (Perforation& perforation : well.perforations) ++perforation.element;
  }
  Scenario scenario(input, two_stage());

  scenario.run(3, 3e7);

  const std::vector<WellState>& wells = scenario.reservoir.state().wells;
  EXPECT_GT(wells[0].q[0], 1);
  EXPECT_NEAR(wells[0].temperature.value(), 30, 1e-6);
  EXPECT_NEAR(wells[1].q[0] / wells[0].q[0], -1, 0.05);
}

TEST(Heat, ACellThatCanHaveNoAnswerIsRefused) {
  Case sealed = hot_box({4, 1, 1}, {4, 1, 1});
  Case negative = sealed;
  sealed.regions[0].permeability = {};
  sealed.regions[0].thermal.fluid.expansion = 4e-4;
  negative.regions[0].thermal.rock.slope = -2e4;

  EXPECT_THAT(error_from([&] { Scenario{sealed}; }), HasSubstr("thermalExpansionCoeff"));
  EXPECT_THAT(error_from([&] { Scenario{negative}; }), HasSubstr("negative heat capacity"));
}

TEST(Heat, ColdWaterFlowsByItsOwnViscosityAndDensity) {
  Case input = hot_box({8, 1, 1}, {8, 1, 1});
  input.regions[0].thermal.fluid = {80, 4e-4, {{20, 3.5}, {40, 2.5}, {80, 1}}};
  input.face_pressures = {value_in(plane(0, 0), 2.2e7), value_in(plane(0, 8), 2e7)};
  input.face_temperatures = {value_in(plane(0, 0), 30)};
  Scenario scenario(input, two_stage());

  scenario.run(5, 1e8);

  EXPECT_NEAR(scenario.reservoir.inflows()[0], 1000 * std::exp(0.02) / 3e-3 * 1e-13 * 2e6 / 8,
              1e-8);
}

TEST(Heat, AnEquilibriumWithAGeothermIsAtRest) {
  Case input = hot_box({2, 2, 20}, {100, 100, 2000});
  input.gravity = {0, 0, -9.81};
  input.regions[0].material.fluid = {0, 1000, 5e-10, 1e-3, 0, Law::exponential};
  input.regions[0].permeability = {1e-15, 1e-15, 1e-15};
  input.regions[0].thermal.fluid = {20, 5e-4};
  input.face_temperatures = {value_in(plane(2, 0), 100), value_in(plane(2, 2000), 40)};
  input.equilibria = {{{}, "start", {true}, 1950, 1e7}};
  Case by_table = input;
  by_table.equilibria[0].temperature = {{{0, 2000}}, {100, 40}};
  input.initial_values.push_back({value_in(Everywhere{}, 1), Field::temperature});
  input.initial_values.back().specification.function = profile(2, {0, 2000}, {100, 40});

  // At the reference temperature, the column would be heavier by 500,000 Pa.
  for (const Case& each : {input, by_table}) {
    Scenario scenario(each, two_stage());
    EXPECT_LT(
        largest_difference(scenario.run(1, 1e9), by_id(scenario.mesh, scenario.fields.pressure)),
        20);
    EXPECT_NEAR(temperatures(scenario)[0], 98.5, 1e-3);
  }
}

}  // namespace
}  // namespace flow3d::test
