#include <gmock/gmock.h>

#include "deck/deck.hpp"
#include "flow/wells/well_index.hpp"
#include "mesh/corner_point/grid.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/grdecl.hpp"
#include "support/small_deck.hpp"

namespace flow3d::test {
namespace {

using Pairs = std::map<std::pair<GlobalIndex, GlobalIndex>, double>;

/// Over the permeability, in m.
Pairs connections_in(const std::string& text) {
  const Case input = grid_case(text);
  const Mesh mesh = mesh_of(input);
  Pairs pairs =
      transmissibilities(mesh, make_initial_fields(mesh, input, EmptySets::refuse), input);
  for (auto& pair : pairs) pair.second /= 1e-13;
  return pairs;
}

void expect_connections(const std::string& text, const Pairs& expected) {
  Pairs found = connections_in(text);
  EXPECT_EQ(found.size(), expected.size());
  for (const auto& [cells, value] : expected)
    EXPECT_NEAR(found[cells], value, 1e-9 * value) << cells.first << " " << cells.second;
}

/// The columns from i = `fault` on lie lower by the throw.
Depth thrown(int fault, double by) {
  return [=](const Index3& corner, const Index3& cell) {
    return 100 + 2 * corner[2] + (cell[0] >= fault ? by : 0);
  };
}

// A whole face across i has 20 x 2 / 10 = 4 m, and one across k has 10 x 20 / 2 = 100 m.
TEST(CornerPoint, AFaultJoinsCellsInProportionToTheirOverlap) {
  expect_connections(grdecl({2, 1, 2}, thrown(1, 0.5)),
                     {{{0, 1}, 3}, {{1, 2}, 1}, {{2, 3}, 3}, {{0, 2}, 100}, {{1, 3}, 100}});
  expect_connections(grdecl({2, 1, 2}, thrown(1, 2)), {{{1, 2}, 4}, {{0, 2}, 100}, {{1, 3}, 100}});
}

// The throw goes from 1 m to -1 m, so each half loses a triangle of an eighth of the face.
TEST(CornerPoint, TheEdgesOfAScissorFaultCross) {
  const Depth scissors = [](const Index3& corner, const Index3& cell) {
    return 100 + 2 * corner[2] + cell[0] * (1.0 - 2 * corner[1]);
  };
  expect_connections(grdecl({2, 1, 1}, scissors), {{{0, 1}, 3}});
}

TEST(CornerPoint, MultipliersOfCellsAndOfFaultsMultiply) {
  const std::string faults = "FAULTS\n'F' 1 1 1 1 1 1 X /\n/\nMULTFLT\nF 0.9 /\nF 0.1 /\n/\n";
  expect_connections(grdecl({3, 1, 1}) + "MULTX\n0.5 0.25 7 /\nMULTX-\n7 1 3 /\n" + faults,
                     {{{0, 1}, 4 * 0.5 * 0.1}, {{1, 2}, 4 * 0.25 * 3}});
}

TEST(CornerPoint, OnlyPinchBridgesACellWithoutThickness) {
  const std::string grid = grdecl({1, 1, 3}, [](const Index3& corner, const Index3& /*cell*/) {
    return 100.0 + 2 * (corner[2] < 2 ? corner[2] : corner[2] - 1);
  });
  expect_connections(grid, {});
  expect_connections(grid + "PINCH\n/\n", {{{0, 2}, 100}});
  expect_connections(grdecl({1, 1, 3}) + "PINCH\n/\nACTNUM\n1 0 1 /\n", {});
  expect_connections(grdecl({1, 1, 3}) + "PORO\n.2 1e-4 .2 /\nMINPV\n1 /\n", {{{0, 2}, 100}});
}

TEST(CornerPoint, PermeabilityFollowsTheGridAndNotTheMap) {
  for (const char* axes : {"5e5 7000001 5e5 7e6 500001 7e6", "1 0 0 0 0 1", "-3 4 0 0 4 3"}) {
    Case input = grid_case(grdecl({2, 2, 1}) + "MAPAXES\n" + axes + " /\n");
    input.regions[0].permeability = {1, 10, 100};
    const Mesh mesh = mesh_of(input);
    Pairs found =
        transmissibilities(mesh, make_initial_fields(mesh, input, EmptySets::refuse), input);
    EXPECT_NEAR((found[{0, 1}]), 4, 1e-8) << axes;
    EXPECT_NEAR((found[{0, 2}]), 10, 1e-8) << axes;
  }
}

// The rock beyond the fault is as thick, so the flow of a single layer passes a neck of 3 / 4.
TEST(CornerPoint, FluidCrossesAFault) {
  Case input = grid_case(grdecl({4, 1, 1}, thrown(2, 0.5)));
  input.face_pressures = {value_in(slab(0, 0, 0), 1e5), value_in(slab(0, 40, 40), 0)};
  Scenario scenario(input);
  scenario.run(1, 1);
  const double rate = 1e6 * 1e-13 * 1e5 / (3.0 / 4 + 1.0 / 3);
  EXPECT_NEAR(scenario.reservoir.inflows()[0], rate, 1e-8 * rate);
}

// Each part of a face on the fault is either shared, or has the pressure given.
TEST(CornerPoint, MimeticFluxesOfALinearPressureAreExactAcrossAFault) {
  const Depth depth = [](const Index3& corner, const Index3& cell) {
    const bool is_inner = corner[2] > 0 && corner[2] < 4;
    return 100 + 2 * corner[2] + (is_inner && cell[0] >= 2 ? 0.9 - 0.7 * corner[1] : 0);
  };
  Case input = grid_case(grdecl({4, 2, 4}, depth));
  input.inner_product = InnerProduct::quasi_two_point;
  input.face_pressures = {value_in(slab(0, 0, 0), 1e5), value_in(slab(0, 40, 40), 0)};
  Scenario scenario(input);
  scenario.run(1, 1);
  const double rate = 1e6 * 1e-13 * 1e5 * 40 * 8 / 40;
  EXPECT_NEAR(scenario.reservoir.inflows()[0], rate, 1e-7 * rate);
}

// The removed layer has no resistance, but its water has weight.
TEST(CornerPoint, BothFluxesPassOverARemovedLayerAlike) {
  for (const bool is_mimetic : {false, true}) {
    Case input = grid_case(grdecl({1, 1, 3}) + "PORO\n.2 1e-4 .2 /\nMINPV\n1 /\n");
    if (is_mimetic) input.inner_product = InnerProduct::quasi_two_point;
    input.gravity = {0, 0, -10};
    input.face_pressures = {value_in(slab(2, -100, -100), 1e5), value_in(slab(2, -106, -106), 2e5)};
    Scenario scenario(input);
    scenario.run(1, 1);

    for (const Vec3& v : scenario.reservoir.darcy_velocity())
      EXPECT_NEAR(v[2], 1e-10 * (1e5 - 6e4) / 4, 1e-14);
  }
}

TEST(CornerPoint, NetToGrossThinsTheCellAroundAHorizontalWell) {
  const Mesh mesh = mesh_of(grid_case(grdecl({1, 1, 1})));
  if (mesh.owned() == 0) return;
  const double index = whole_cell_index(mesh, 0, {{0.5, 0.5, 1}, 0.5}, {1, 0, 0}, 0.1, 0).value;
  EXPECT_NEAR(index, 2 * M_PI * 10 / std::log(0.14 * std::hypot(20, 1) / 0.1), 1e-12);
}

// Read as a plain list of cells, the two columns share no face.
TEST(CornerPoint, WithoutItsConnectionsAFaultShowsAsTouchingFaces) {
  for (const double by : {0.0, 0.5}) {
    const Case input = grid_case(grdecl({2, 1, 2}, thrown(1, by)));
    WholeMesh& cells = *input.mesh.file;
    cells.grid_size = {};
    cells.whole_faces = {};
    cells.listed_connections.clear();

    const std::vector<Vec3> centres = find_touching_faces(mesh_of(input));

    EXPECT_EQ(centres.size(), by == 0 ? 0 : 4);
    for (const Vec3& centre : centres) EXPECT_NEAR(centre[0], 10, 1e-9);
  }
}

// The interval covers half of the top layer and the next two, of which the last is inactive.
TEST(CornerPoint, AnIntervalFindsItsCells) {
  Case input = grid_case(grdecl({1, 1, 4}) + "ACTNUM\n1 1 0 1 /\n");
  Well well = vertical_well(input, 5, 10, {});
  well.nodes = {{5, 10, -90}, {5, 10, -106}};
  well.perforations[0].stretch = {{5, 10, -103.5}, {0, 0, -5}};
  input.wells = {well};
  const Mesh mesh = mesh_of(input);

  cut_intervals(mesh, input);
  const std::vector<Completion> found =
      complete_wells(mesh, make_initial_fields(mesh, input, EmptySets::refuse), input);

  const double per_metre = 2 * M_PI * 1e-13 / std::log(0.14 * std::hypot(10, 20) / 0.1);
  ASSERT_EQ(found.size(), 2);
  for (const int k : {0, 1}) {
    EXPECT_EQ(found[k].id, k);
    EXPECT_NEAR(found[k].index / per_metre, k + 1, 1e-9);
  }
}

corner_point::Grid grid_in(const std::string& text, corner_point::Units units = {}) {
  const Scratch scratch;
  scratch.write("rock data.inc", "PORO\n4*0.25 /");
  return corner_point::read_grid({scratch.write("grid.grdecl", text), units});
}

Values property(const std::string& keywords, const std::string& name) {
  return grid_in(grdecl({2, 2, 1}) + keywords).properties.at(name).values;
}

TEST(Grdecl, EditsActInOrderAndWithinTheirBoxes) {
  const std::string edits =
      "PERMX\n1 2 3 4 /\nCOPY\nPERMX PERMY /\n/\nBOX\n2 2 1 2 1 1 /\nMULTIPLY\nPERMY 10 "
      "/\n/\nENDBOX\n"
      "ADD\nPERMY 1 1 1 2 2 /\nPERMX 5 /\n/\nMAXVALUE\nPERMY 30 /\n/\nBOX\n1 2 1 1 1 1 /\nNTG\n0.5 "
      "1* /\n";
  EXPECT_THAT(property(edits, "PERMY"), ElementsAre(1, 20, 4, 30));
  EXPECT_THAT(property(edits, "PERMX"), ElementsAre(1, 2, 8, 4));
  EXPECT_THAT(property(edits, "NTG"), ElementsAre(0.5, 1, 1, 1));
}

TEST(Grdecl, APartlyGivenBoxReachesTheGridsEnds) {
  EXPECT_THAT(property("EQUALS\nNTG 0.1 1 1 1 1 1 1 /\nNTG 0.5 2* 2 2 /\n/\n", "NTG"),
              ElementsAre(0.1, 1, 0.5, 0.5));
}

TEST(Grdecl, AnIntervalOverlapsNoOtherPerforation) {
  SmallDeck deck;
  deck.cells = {2, 1, 2};
  deck.add_well(50, 50, R"(type="producer" control="BHP" targetTotalRate="1" targetBHP="1e7")");
  const Scratch scratch;
  const auto with = [&](const std::string& length) {
    return read_case(
        {scratch.write("deck.xml", replaced(deck.text(), R"("p0")", R"("p0" length=)" + length))});
  };

  EXPECT_EQ(with("'5'").wells[0].perforations.size(), 3);
  EXPECT_THAT(error_from([&] { with("'6'"); }), HasSubstr("within the interval 'p0'"));
}

TEST(Grdecl, TakesWhatPeopleWrite) {
  for (const char* text :
       {"PORO -- a remark / with a slash\r\n2*.25\r\n2*0.25/ and more\r\n",
        "poro\n\t2.5D-1 25e-2, +0.25 0.25 /", "NOECHO\nINCLUDE\n'rock data.inc' /\nEND\nno keyword",
        "SKIP\nPORV\nENDSKIP\nEQUALS\n 'PORO' 0.25 6* /\n/\n\x1A"})
    EXPECT_THAT(property(text, "PORO"), ElementsAre(0.25, 0.25, 0.25, 0.25)) << text;
  EXPECT_EQ(grid_in("\xEF\xBB\xBF" + grdecl({2, 2, 1})).cells(), 4);
}

TEST(Grdecl, FeetComeFromTheFileOrTheDeck) {
  const std::string grid = grdecl({1, 1, 1});
  for (const corner_point::Grid& feet :
       {grid_in("FIELD\n" + grid), grid_in(grid + "GRIDUNIT\n'FEET  ' /"),
        grid_in(grid, corner_point::Units::field)}) {
    EXPECT_DOUBLE_EQ(feet.depths.front(), 30.48);
    EXPECT_DOUBLE_EQ(feet.pillars.back()[0], 3.048);
  }
  EXPECT_THAT(error_from([&] { grid_in("METRIC\n" + grid, corner_point::Units::field); }),
              HasSubstr("grid.grdecl:1: this contradicts"));
}

TEST(Grdecl, BadInputGetsItsLineAndItsCause) {
  const std::map<std::string, std::string> messages{
      {"TRANX\n1 /", ":19: flow3d does not support TRANX"},
      {"PORRO\n1 /", "the nearest valid name is 'PORO'"},
      {"PORO\n2*0.2 /", ":19: PORO has 2 values, and needs 1"},
      {"PORO\n\n0,2 /", ":21: '0,2' in PORO is not a number; write decimal points"},
      {"PORO\n0.2", "the file ends within PORO"},
      {"PORO\n20 /", "the active cell (1, 1, 1) at 20"},
      {"PORO\n2000000000*1 /", "has 2000000000 values"},
      {"PERMX\n1 /", "has PERMX but no PERMY"},
      {"MULTIPLY\nPERMX 2 /\n/", "give that array its values first"},
      {"BOX\n1 2 1 1 1 1 /", ":20: item 2 of BOX is '2'"},
      {"MULTFLT\nF 0 /\n/", "FAULTS names no such fault"},
      {"PORO\nNaN /", "the active cell (1, 1, 1) at inf"},
      {"ACTNUM\n0 /", "no cell is active"},
      {"INCLUDE\ngrid.grdecl /", "does one include itself?"},
      {"INCLUDE\n'absent' /", "absent"}};
  for (const auto& each : messages)
    EXPECT_THAT(error_from([&] {
                  grid_case(grdecl({1, 1, 1}) + each.first);
                }),
                HasSubstr(each.second));
}

}  // namespace
}  // namespace flow3d::test
