// Steps that GEOS's norm alone would end too soon, or never. All have the default Newton
// parameters.

#include "support/errors.hpp"
#include "support/scenario.hpp"
#include "support/small_deck.hpp"

namespace flow3d::test {
namespace {

Moment end_of(const SmallDeck& deck, const Request& request = {}) {
  return Scenario(deck.read(), request).follow_schedule().back();
}

/// Without storage, from 3e7 Pa to 1e7 Pa, in one step.
SmallDeck steady_rod(int cells, double dt) {
  SmallDeck deck;
  deck.cells = {cells, 1, 1};
  deck.rock_compressibility = 0;
  deck.hold_faces("xneg", R"(scale="3e7")");
  deck.hold_faces("xpos", R"(scale="1e7")");
  deck.max_time = dt;
  deck.steps = "";
  return deck;
}

Values straight_line(int cells) {
  Values p(cells);
  for (int i = 0; i < cells; ++i) p[i] = 3e7 - 2e7 * (i + 0.5) / cells;
  return p;
}

// Kirchhoff: exp(a (p - 2e7)) is linear in x.
TEST(Convergence, ASteadyNonlinearAnswerDoesNotDependOnTheStep) {
  Values expected(200);
  for (int i = 0; i < 200; ++i)
    expected[i] = 2e7 + std::log(std::exp(0.5) - 2 * std::sinh(0.5) * (i + 0.5) / 200) / 5e-8;

  for (const double dt : {1e-6, 1.0, 1e6, 1e15}) {
    SmallDeck deck = steady_rod(200, dt);
    deck.permeability_exponent = 5e-8;
    EXPECT_LT(largest_difference(end_of(deck).pressure, expected), 2e3) << dt;
  }
}

TEST(Convergence, NorOnThePorosity) {
  for (const double porosity : {0.0, 1e-20, 1e-9}) {
    SmallDeck deck = steady_rod(10, 1e6);
    deck.add_box("middle", {399, -1, -1}, {501, 101, 11});
    deck.set_initial("middle", "pores_referencePorosity", porosity);
    EXPECT_LT(largest_difference(end_of(deck).pressure, straight_line(10)), 1) << porosity;
  }
}

TEST(Convergence, ASolveThatMissedEndsNoStep) {
  SmallDeck deck = steady_rod(200, 1);
  deck.permeability = 1e-20;
  Request request = default_solver();
  request.preconditioner = Preconditioning::jacobi;
  request.max_iterations = 5;

  EXPECT_THAT(error_from([&] { end_of(deck, request); }, ExitStatus::no_convergence),
              HasSubstr("a linear solve ended in iteration limit"));
}

TEST(Convergence, ALooseLinearToleranceCostsOnlyIterations) {
  SmallDeck deck = steady_rod(100, 1);
  deck.permeability = 1e-20;
  deck.solver_parameters = R"(<LinearSolverParameters solverType="cg" krylovTol="0.1"/>)";
  Request request;
  request.preconditioner = Preconditioning::jacobi;

  EXPECT_LT(largest_difference(end_of(deck, request).pressure, straight_line(100)), 2e3);
}

TEST(Convergence, AStepEndsWhenOnlyRoundingIsLeft) {
  SmallDeck deck;
  deck.cells = {3, 3, 25};
  deck.size[2] = 0.025;
  deck.gravity = -10;
  deck.hold_faces("zpos", R"(scale="1e7")");
  deck.max_time = 1e14;
  deck.steps = R"(forceDt="5e13")";

  const Values p = end_of(deck).pressure;

  for (int k = 0; k < 25; ++k) EXPECT_NEAR(p[9 * k], 1e7 + 1e4 * 0.001 * (24.5 - k), 1e-4);
}

// The upstream mobility is the well's own, at 3e7 Pa.
TEST(Convergence, AnIdleLimitDoesNotMoveAWellsRate) {
  for (const std::string limit : {"1", "1e9"}) {
    SmallDeck deck;
    deck.size = {10000, 1000, 10};
    deck.viscosibility = 2e-8;
    deck.add_table("bhp", {0, 50}, {2.1e7, 3e7});
    deck.add_well(500, 500,
                  R"(type="injector" control="BHP" targetBHPTableName="bhp" targetTotalRate=")" +
                      limit + '"');
    deck.max_time = 60;
    deck.steps = R"(forceDt="10")";

    const Moment end = end_of(deck);

    const double index = 2 * M_PI * 1e-12 / std::log(0.14 * std::sqrt(2e6) / 0.1);
    EXPECT_NEAR(end.state.wells[0].q[0] / (index * 1e6 / 1.2 * (3e7 - end.pressure[0])), 1, 1e-4);
  }
}

TEST(Convergence, ANegativePorosityDensityOrViscosityFailsTheStep) {
  const std::vector<std::pair<double SmallDeck::*, std::string>> laws{
      {&SmallDeck::rock_compressibility, "the porosity of 'pores'"},
      {&SmallDeck::fluid_compressibility, "the density of 'water'"},
      {&SmallDeck::viscosibility, "the viscosity of 'water'"}};
  for (const auto& [coefficient, law] : laws) {
    SmallDeck deck;
    deck.cells = {1, 1, 1};
    deck.*coefficient = 2e-7;
    deck.solver_parameters = R"(<NonlinearSolverParameters allowNonConverged="1"/>)";
    deck.conditions =
        R"(<FieldSpecification name="low" setNames="{ all }" fieldName="pressure" scale="1e7"/>)";

    EXPECT_THAT(error_from([&] { end_of(deck); }, ExitStatus::no_convergence),
                AllOf(HasSubstr("cell 0, at (500, 50, 5), is at 1e+07 Pa"), HasSubstr(law)));
  }
}

}  // namespace
}  // namespace flow3d::test
