// InternalWellbore, against its exact volumes and radial flow.

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "deck/decks.hpp"
#include "mesh/sets.hpp"
#include "runtime/collective.hpp"
#include "support/scenario.hpp"
#include "support/small_deck.hpp"

namespace flow3d::test {
namespace {

const std::string upright = R"( trajectory="{ {0, 0, 0}, {0, 0, 1} }")";

std::string radial_deck(const std::string& attributes, const SmallDeck& deck = {}) {
  return deck.radial_text(attributes);
}

double volume_in(const Mesh& mesh) {
  return global_sum(mesh.comm(), std::accumulate(mesh.volume.begin(), mesh.volume.end(), 0.0));
}

GlobalIndex faces_in(const Mesh& mesh, const Case& input, const std::string& name) {
  const auto set = std::find_if(input.sets.begin(), input.sets.end(),
                                [&](const NamedShape& each) { return each.name == name; });
  return select_sides(mesh, value_in(set->shape, 0), EmptySets::ignore).total;
}

TEST(RadialMesh, ASquareWithAHoleHasItsVolumeAndItsSides) {
  const Case input = read_text(
      radial_deck(R"(radius="{ 0.1, 0.3, 1 }" nr="{ 2, 3 }" theta="{ 0, 180 }" nt="{ 12 }" )"
                  R"(useCartesianOuterBoundary="1")" +
                  upright));

  const Mesh mesh = mesh_of(input);

  EXPECT_NEAR(volume_in(mesh), 2 * (2 - 6 * 0.01 * std::sin(M_PI / 12)), 1e-13);
  EXPECT_NEAR(length(mesh.lower - Vec3{-1, 0, 0}) + length(mesh.upper - Vec3{1, 1, 2}), 0, 1e-14);
  const std::map<std::string, int> faces{{"rneg", 24}, {"rpos", 24}, {"tneg", 10}, {"tpos", 10},
                                         {"xneg", 6},  {"xpos", 6},  {"yneg", 0},  {"ypos", 12},
                                         {"zneg", 60}, {"zpos", 60}};
  for (const auto& [name, count] : faces) EXPECT_EQ(faces_in(mesh, input, name), count) << name;
}

TEST(RadialMesh, TheHoleOfATiltedWellIsACylinderAroundItsAxis) {
  const Mesh mesh = mesh_of(
      read_text(radial_deck(R"(radius="{ 0.1, 5 }" nr="{ 4 }" theta="{ 0, 360 }" nt="{ 16 }" )"
                            R"(trajectory="{ {0.6, 0.8, 2}, {0, 0, 1} }")")));
  const Vec3 axis = M_SQRT1_2 * Vec3{0.6, 0.8, 1};

  for (const int node : mesh.node_sets[0])
    EXPECT_NEAR(length(cross(mesh.nodes[node] - Vec3{0, 0, 1}, axis)), 0.1, 0.01);
  for (const int node : mesh.node_sets[1])
    EXPECT_NEAR(std::hypot(mesh.nodes[node][0], mesh.nodes[node][1]), 5, 1e-14);
}

TEST(RadialMesh, RadiiAreListedOrGraded) {
  const std::string quarter =
      R"(radius="{ 0.1, 0.106, 0.133, 1 }" theta="{ 0, 90 }" nt="{ 80 }")" + upright;
  const auto radii = [&](const std::string& more) {
    return nodes_along(read_text(radial_deck(quarter + more)).mesh.axes[0]);
  };

  const Values graded = radii(R"( nr="{ 3, 10, 50 }" autoSpaceRadialElems="{ 0, 0, 1 }")");

  ASSERT_EQ(graded.size(), 3 + 10 + 103 + 1);
  EXPECT_NEAR(graded[1], 0.102, 1e-15);
  EXPECT_NEAR(graded[14], 0.135622, 1e-6);
  EXPECT_THAT(radii(R"( nr="{ 1, 1, 2 }" hardRadialCoords="{ 0.1, 0.11, 0.2, 0.7, 1 }")"),
              ElementsAre(0.1, 0.11, 0.2, 0.7, 1));
}

// Thiem: p falls with ln r, and the rate is 2 pi k h rho dp / (mu ln(R / r)).
TEST(RadialMesh, SteadyFlowConvergesToThiemsSolutionAtSecondOrder) {
  SmallDeck deck;
  deck.rock_compressibility = 0;
  deck.hold_faces("rneg", R"(scale="3e7")");
  deck.hold_faces("rpos", R"(scale="2e7")");
  Values errors;
  for (const int sectors : {24, 48}) {
    Scenario scenario(read_text(radial_deck(
        fmt::format(R"(radius="{{ 0.1, 100 }}" nr="{{ 1 }}" theta="{{ 0, 360 }}" nt="{{ {} }}" )"
                    R"(autoSpaceRadialElems="{{ 1 }}"{})",
                    sectors, upright),
        deck)));
    scenario.run(1, 1);
    const double rate = 2 * M_PI * 1e-13 * 2 * 1000 * 1e7 / (1e-3 * std::log(1000));
    errors.push_back(std::abs(scenario.reservoir.state().balance.inflow / rate - 1));
  }
  EXPECT_LT(errors[1], 0.004);
  EXPECT_NEAR(errors[0] / errors[1], 4, 0.6);
}

// Were the seam closed, the two sectors beside the source would differ.
TEST(RadialMesh, FluidCrossesTheSeamOfARing) {
  SmallDeck deck;
  deck.add_box("first", {0.7, 0, 0}, {2, 1.5, 2});
  deck.add_source("first", R"(scale="-1e-3")");
  deck.hold_faces("rpos", R"(scale="2e7")");
  Scenario scenario(read_text(radial_deck(
      R"(radius="{ 1, 2 }" nr="{ 1 }" theta="{ 0, 360 }" nt="{ 8 }")" + upright, deck)));

  const Values p = scenario.run(1, 1e5);

  EXPECT_GT(p[1] - p[4], 100);
  for (int j = 1; j < 4; ++j) EXPECT_NEAR(p[j], p[8 - j], 0.01);
  EXPECT_EQ(faces_in(scenario.mesh, scenario.input, "tneg"), 4);
  EXPECT_EQ(faces_in(scenario.mesh, scenario.input, "tpos"), 0);
}

TEST(RadialMesh, BadInputIsNamed) {
  const std::string text =
      radial_deck(R"(radius="{ 0.1, 1 }" nr="{ 2 }" theta="{ 0, 360 }" nt="{ 8 }")" + upright);
  expect_faults(
      text,
      {{"{ 0.1, 1 }", "{ 0, 1 }", "above 0"},
       {"{ 0, 360 }", "{ 0, 400 }", "360 degrees at most"},
       {"{ 8 }", "{ 2 }", "less than 180 degrees"},
       {"{0, 0, 1} }", "{1, 0, 0} }", "different heights"},
       {"nr=", R"(xBias="{ 0.5 }" nr=)", "write rBias"},
       {"nr=", R"(hardRadialCoords="{ 0.1, 1 }" nr=)", "give 3"},
       {"nr=", R"(hardRadialCoords="{ 0.1, 2, 1 }" nr=)", "must increase"},
       {"nr=", R"(hardRadialCoords="{ 0.1, 1, 2 }" nr=)", "from 0.1 to 1"},
       {"nr=", R"(autoSpaceRadialElems="{ 1e-30 }" nr=)", "give larger factors"},
       {"nr=", R"(hardRadialCoords="{ 0.1, 0.5, 1 }" autoSpaceRadialElems="{ 1 }" nr=)", "either"},
       {"nr=", R"(useCartesianOuterBoundary="1" nr=)", "from 0 to 0"},
       {"nr=", R"(useCartesianOuterBoundary="0" cartesianMappingInnerRadius="1" nr=)", "below 1"}});
  EXPECT_THAT(error_from([&] { mesh_of(read_text(replaced(text, "{0, 0, 1}", "{3, 0, 1}"))); }),
              HasSubstr("inside out"));
}

}  // namespace
}  // namespace flow3d::test
