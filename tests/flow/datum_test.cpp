// Closed reservoirs without compressibility.

#include "core/config.hpp"
#include "support/errors.hpp"
#include "support/scenario.hpp"

namespace flow3d::test {
namespace {

/// Ten cells of 10 x 1 x 1 m at 10 MPa, with 1 g/s into the first, and some out of the last.
Case rod(double withdrawal) {
  Case input = box_case({10, 1, 1}, {100, 1, 1});
  input.initial_values = {{value_in(Everywhere{}, 1e7), Field::pressure}};
  input.sources = {value_in(slab(0, 0, 10), -1e-3), value_in(slab(0, 90, 100), withdrawal)};
  return input;
}

TEST(Datum, EqualRatesGiveDarcysGradientAboutTheInitialMean) {
  std::vector<Request> solvers{default_solver(), default_solver()};
  solvers[1].preconditioner = Preconditioning::ilu;
  if (config::has_hypre) solvers.emplace_back().backend = Backend::hypre;

  for (const Request& request : solvers) {
    const Values p = Scenario(rod(1e-3), request).run(3, 1e5);

    const double drop = 1e-6 * 1e-3 * 10 / 1e-13;  // q mu dx / (k A)
    for (int i = 0; i < 10; ++i) EXPECT_NEAR(p[i], 1e7 + (4.5 - i) * drop, 0.01);
  }
}

TEST(Datum, ItIsTheLimitOfAVanishingCompressibility) {
  Case input = rod(1e-3);
  input.regions[0].material.fluid.viscosibility = 1e-8;
  input.initial_values.push_back({value_in(slab(0, 0, 30), 0.05), Field::porosity});
  const Values rigid = Scenario(input).run(2, 1e8);
  input.regions[0].material.pores.compressibility = 1e-10;

  EXPECT_LT(largest_difference(Scenario(input).run(2, 1e8), rigid), 1);
}

TEST(Datum, ASeventhDigitIsForgivenIfNewtonHasRoomForIt) {
  Case input = rod(1.0000005e-3);
  input.newton.tolerance = 1e-6;

  EXPECT_NEAR(Scenario(input).run(2, 1e5)[0], 1.045e7, 1);
  EXPECT_THAT(error_from([&] { Scenario(input).run(1, 1e9); }), HasSubstr("5e-10 kg/s out of"));
}

TEST(Datum, RateWellsBalanceAsSourcesDo) {
  Case input = rod(0);
  input.sources.clear();
  WellControls controls;
  controls.first_control = Control::rate;
  controls.rate = {{{0}}, {1e-6}};
  for (const bool injector : {true, false}) {
    controls.injector = injector;
    controls.bhp = {{{0}}, {injector ? 1e9 : 1e5}};
    input.wells.push_back(vertical_well(input, injector ? 5 : 95, 0.5, controls));
  }

  const Values p = Scenario(input).run(2, 1e5);

  EXPECT_NEAR(p.front(), 1.045e7, 0.01);
  EXPECT_NEAR(p.back(), 0.955e7, 0.01);
}

TEST(Datum, UnequalRatesAreRefusedWithTheNetRate) {
  Case input = rod(0.75e-3);
  input.gravity = {1e5, 0, 0};  // Its flows are no excuse.

  EXPECT_THAT(error_from([&] { Scenario(input).run(1, 1); }),
              AllOf(HasSubstr("the 10 cells joined to that at (5, 0.5, 0.5)"),
                    HasSubstr("net rate of 0.00025 kg/s into")));
}

TEST(Datum, ASourceInASealedCellWithoutStorageIsRefused) {
  Case input = rod(1e-3);
  input.sources.erase(input.sources.begin());
  input.regions[0].material.pores.compressibility = 1e-9;
  for (const Field field : {Field::porosity, Field::permeability})
    input.initial_values.push_back({value_in(slab(0, 90, 100), 0), field});

  EXPECT_THAT(error_from([&] { Scenario(input).run(1, 1); }),
              AllOf(HasSubstr("the cell at (95, 0.5, 0.5) is sealed"), HasSubstr("0.001 kg/s")));
}

}  // namespace
}  // namespace flow3d::test
