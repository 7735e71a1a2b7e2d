#include "support/errors.hpp"
#include "support/scenario.hpp"

namespace flow3d::test {
namespace {

using testing::IsNan;

Case four_cells() {
  Case input = box_case({4, 1, 1}, {4, 1, 1});
  input.mesh.axes[0].bias = {0.5};  // The nodes are at 0, 1.5, 2.67, 3.5 and 4.
  return input;
}

struct Fields {
  Values dirichlet, withdrawal;
};

/// In the step of 1 s that ends at that time.
Fields conditions_at(const Case& input, double time) {
  const Mesh mesh = mesh_of(input);
  const InitialFields fields = make_initial_fields(mesh, input, EmptySets::refuse);
  Conditions conditions(space, mesh, fields, input,
                        place_conditions(mesh, fields, input, EmptySets::refuse), mesh.halo);
  conditions.update({-8, -7}, {});
  conditions.update({time - 1, time}, {});
  return {by_id(mesh, to_host(conditions.dirichlet_pressure())),
          by_id(mesh, to_host(conditions.withdrawal()))};
}

TEST(Conditions, ASourceIsSharedByCountAndACellInTwoSetsCountsTwice) {
  Case input = four_cells();
  input.sources = {value_in(slab(0, 0, 3.5), -8), value_in(slab(0, 3.5, 4), 1)};
  input.sources[0].sets.push_back({"again", slab(0, 0, 1.5)});

  EXPECT_THAT(conditions_at(input, 1).withdrawal, ElementsAre(-4, -2, -2, 1));
}

TEST(Conditions, TheLastPinWinsWithinItsWindow) {
  Case input = four_cells();
  input.dirichlet = {value_in(slab(0, 0, 3), 5), value_in(slab(0, 1.5, 3.5), 7)};
  input.dirichlet[1].begin = 10;
  input.dirichlet[1].end = 20;

  EXPECT_THAT(conditions_at(input, 10).dirichlet, ElementsAre(5, 5, IsNan(), IsNan()));
  EXPECT_THAT(conditions_at(input, 11).dirichlet, ElementsAre(5, 7, 7, IsNan()));
  EXPECT_THAT(conditions_at(input, 20).dirichlet, ElementsAre(5, 7, 7, IsNan()));
  EXPECT_THAT(conditions_at(input, 21).dirichlet, ElementsAre(5, 5, IsNan(), IsNan()));
}

TEST(Conditions, AFunctionMayDependOnTimeOnPlaceOrOnBoth) {
  Case input = box_case({2, 1, 1}, {2, 1, 1});
  input.dirichlet = {value_in(Everywhere{}, 10)};
  const auto fixed_by = [&](const Function& function) {
    input.dirichlet[0].function = std::make_shared<const Function>(function);
    return conditions_at(input, 2).dirichlet;
  };

  EXPECT_LT(largest_difference(fixed_by({Table{{{0, 4}}, {0, 8}}, {Variable::time}}), {40, 40}),
            1e-10);
  EXPECT_THAT(fixed_by(*profile(0, {0, 2}, {0, 4})), ElementsAre(10, 30));
  EXPECT_LT(largest_difference(
                fixed_by({Formula{"t * x", {"t", "x"}}, {Variable::time, Variable::x}}), {10, 30}),
            1e-10);
}

// A leak of 1e-6 p kg/s from a cell that stores 200 (1 + 1e-8 p) kg takes a fifth of p in 0.5 s.
TEST(Conditions, ASourceFollowsThePressureThatItsFunctionReads) {
  Case input = box_case({1, 1, 1}, {1, 1, 1});
  input.regions[0].material.fluid.compressibility = 1e-8;
  input.newton.max_iterations = 100;
  input.initial_values = {{value_in(Everywhere{}, 1e6), Field::pressure}};
  input.sources = {value_in(Everywhere{}, 1e-6)};
  input.sources[0].function =
      std::make_shared<const Function>(Function{Formula{"p", {"p"}}, {Variable::pressure}});

  EXPECT_NEAR(Scenario(input).run(1, 0.5)[0], 0.8e6, 0.01);
}

TEST(Conditions, InitialValuesOverwriteInOrderAndNetToGrossComesLast) {
  Case input = box_case({2, 1, 1}, {2, 1, 1});
  input.initial_values = {{value_in(slab(0, 1, 2), 0.5), Field::net_to_gross},
                          {value_in(Everywhere{}, 8), Field::permeability},
                          {value_in(slab(0, 0, 1), 2), Field::permeability, 1}};
  const Mesh mesh = mesh_of(input);

  const InitialFields fields = make_initial_fields(mesh, input, EmptySets::refuse);

  EXPECT_THAT(by_id(mesh, fields.permeability[0]), ElementsAre(8, 4));
  EXPECT_THAT(by_id(mesh, fields.permeability[1]), ElementsAre(2, 4));
  EXPECT_THAT(by_id(mesh, fields.permeability[2]), ElementsAre(8, 8));
  EXPECT_THAT(by_id(mesh, fields.porosity), ElementsAre(0.2, 0.1));
}

TEST(Conditions, ASourceGivesItsWholeRateToTheSimulatedCells) {
  Case input = box_case({2, 1, 1}, {2, 1, 1});
  input.mesh.axes[0] = {{0, 2, 4}, {2, 2}, {0, 0}};
  input.mesh.block_at = input.region_of_block = {0, 1};
  input.regions.push_back(input.regions[0]);
  input.regions[1].simulated = false;
  input.sources = {value_in(Everywhere{}, -8)};

  EXPECT_THAT(conditions_at(input, 1).withdrawal, ElementsAre(-4, -4, 0, 0));
}

// The cells' centres are at 125 to 875 m.
TEST(Conditions, ATableThatMissesEveryCellIsRefused) {
  const auto start_with = [](const Values& knots, const Values& values) {
    Case input = box_case({4, 1, 1}, {1000, 1, 1});
    input.initial_values = {{value_in(Everywhere{}, 1e-15), Field::permeability}};
    input.initial_values[0].specification.function = profile(0, knots, values);
    const Scenario scenario(input);
  };

  EXPECT_THAT(error_from([&] {
                start_with({0, 1}, {1, 100});
              }),
              AllOf(HasSubstr("x runs from 0 to 1,"), HasSubstr("mesh's from 0 to 1000")));
  EXPECT_THAT(error_from([&] { start_with({-1000, 0}, {1, 100}); }), HasSubstr("no cell lies"));
  EXPECT_THAT(error_from([&] { start_with({499, 501}, {1, 100}); }), HasSubstr("no cell lies"));
  EXPECT_NO_THROW(start_with({0, 125}, {1, 100}));
  EXPECT_NO_THROW(start_with({0, 1}, {7, 7}));
}

TEST(Conditions, AStartWithNegativePorosityIsRefused) {
  Case input = four_cells();
  input.regions[0].material.pores = {2e7, 1e-7};
  EXPECT_THAT(error_from([&] { const Scenario scenario(input); }),
              HasSubstr("not positive below 1e+07 Pa"));
}

TEST(Conditions, AMassThatOverflowsIsRefused) {
  Case input = box_case({4, 1, 1}, {4000, 1000, 1000});
  input.regions[0].porosity = 1e300;
  EXPECT_THAT(error_from([&] { const Scenario scenario(input); }), HasSubstr("overflows"));
}

TEST(Conditions, ABadValueOnOneRankStopsAll) {
  Case input = four_cells();
  input.initial_values = {{value_in(slab(0, 3.5, 4), -1), Field::porosity}};
  EXPECT_THAT(error_from([&] { const Scenario scenario(input); }),
              HasSubstr("gives cell 3 the value -1"));
}

}  // namespace
}  // namespace flow3d::test
