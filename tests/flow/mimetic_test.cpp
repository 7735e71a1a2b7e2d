#include <gmock/gmock.h>

#include <random>

#include "deck/deck.hpp"
#include "flow/sampling.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/scenario.hpp"
#include "support/small_deck.hpp"

namespace flow3d::test {
namespace {

const std::array consistent{InnerProduct::quasi_two_point, InnerProduct::quasi_raviart_thomas,
                            InnerProduct::simple, InnerProduct::beirao_lipnikov_manzini};

Request multigrid() { return {}; }

TEST(Mimetic, TheInnerProductsOfATetrahedronHaveTheWorkedTraces) {
  const std::array<Vec3, 4> x{Vec3{0, 0, 0}, {2, 0, 0}, {0, 1, 0}, {1, 1, 3}};
  const std::array nodes{0, 1, 2, 3};
  const Cell cell{nodes.data(), CellType::tetrahedron};
  std::array<mimetic::Side, 4> sides;
  for (int f = 0; f < 4; ++f) {
    const Face face = face_of(face_nodes(cell, f), x.data());
    sides[f] = {face.area, face.centre - centre_of(cell, x.data())};
  }
  const Tensor K{Vec3{1, 0, 0}, Vec3{0, 2, 0}, Vec3{0, 0, 3}};
  const Values traces{72, 120, 78.246575, 58.241096};
  for (std::size_t k = 0; k < traces.size(); ++k) {
    std::array<double, 20> values{};
    const mimetic::CellMatrix W{values.data(), 4};
    mimetic::set_inner_product({consistent[k]}, sides.data(), 4, K, 1, W);
    EXPECT_NEAR(W(0, 0) + W(1, 1) + W(2, 2) + W(3, 3), traces[k], 1e-6);
  }
}

/// A unit cube of n^3 hexahedra with randomly moved nodes, each cut into cells of that type.
Case distorted_cube(int n, CellType type) {
  const std::map<CellType, std::vector<std::vector<int>>> cuts{
      {CellType::tetrahedron,
       {{0, 1, 2, 6}, {0, 2, 3, 6}, {0, 3, 7, 6}, {0, 7, 4, 6}, {0, 4, 5, 6}, {0, 5, 1, 6}}},
      {CellType::pyramid,
       {{0, 1, 2, 3, 8},
        {7, 6, 5, 4, 8},
        {0, 4, 5, 1, 8},
        {1, 5, 6, 2, 8},
        {2, 6, 7, 3, 8},
        {3, 7, 4, 0, 8}}},
      {CellType::wedge, {{0, 1, 2, 4, 5, 6}, {0, 2, 3, 4, 6, 7}}},
      {CellType::hexahedron, {{0, 1, 2, 3, 4, 5, 6, 7}}}};
  Case input = as_shuffled_list(box_case({n, n, n}, {1, 1, 1}));
  WholeMesh& mesh = *input.mesh.file;
  std::mt19937 random(1);
  std::uniform_real_distribution<double> shift(-0.2 / n, 0.2 / n);
  for (Vec3& node : mesh.nodes) {
    for (double& x : node.values) x += x > 1e-9 && x < 1 - 1e-9 ? shift(random) : 0;
  }
  const WholeMesh boxes = mesh;
  mesh.cell_nodes = {static_cast<int>(cuts.at(type).front().size()), {}};
  for (int i = 0; i < boxes.cells(); ++i) {
    std::vector<int> nodes(boxes.cell(i).begin(), boxes.cell(i).end());
    nodes.push_back(static_cast<int>(mesh.nodes.size()));
    mesh.nodes.push_back(centre_of(boxes.cell(i), boxes.nodes.data()));
    for (const std::vector<int>& cut : cuts.at(type)) {
      for (const int k : cut) mesh.cell_nodes.values.push_back(nodes[k]);
    }
  }
  mesh.id.resize(boxes.cells() * cuts.at(type).size());
  std::iota(mesh.id.begin(), mesh.id.end(), 0);
  mesh.types.assign(mesh.id.size(), type);
  mesh.block.assign(mesh.id.size(), 0);
  input.inner_product = InnerProduct::quasi_two_point;
  return input;
}

/// Gives all six sides of the unit cube this pressure, each by a condition of its own.
void hold_sides(Case& input, const std::string& expression) {
  SmallDeck deck;
  deck.functions =
      R"(<SymbolicFunction name="p" inputVarNames="{ faceCenter }" variableNames="{ x, y, z }" expression=")" +
      expression + R"("/>)";
  deck.hold_faces("all", R"(scale="1" functionName="p")");
  const auto function = deck.read().face_pressures.front().function;
  for (int axis = 0; axis < 3; ++axis) {
    for (const double at : {0, 1})
      input.face_pressures.emplace_back(value_in(slab(axis, at, at), 1)).function = function;
  }
}

double error_of(Scenario& scenario, const std::function<double(const Vec3&)>& exact) {
  scenario.run(1, 1);
  const Values p = to_host(scenario.reservoir.pressure());
  const Mesh& mesh = scenario.mesh;
  double sum = 0;
  for (int i = 0; i < mesh.owned(); ++i)
    sum += mesh.volume[i] * std::pow(p[i] - exact(mesh.centre[i]), 2);
  return std::sqrt(global_sum(mesh.comm(), sum));
}

TEST(Mimetic, ALinearPressureIsExactOnEveryShapeWithAFullTensor) {
  const Vec3 gradient{1e5, 2e5, -3e5};
  const Vec3 velocity = -1e-10 * Vec3{3 * 1e5 + 2e5 - 0.5 * -3e5, 1e5 + 2 * 2e5 + 0.2 * -3e5,
                                      -0.5 * 1e5 + 0.2 * 2e5 + -3e5};
  std::size_t turn = 0;
  for (const CellType type :
       {CellType::tetrahedron, CellType::pyramid, CellType::wedge, CellType::hexahedron}) {
    for (int repeat = 0; repeat < 2; ++repeat, turn += 3) {
      Case input = distorted_cube(3, type);
      input.inner_product = consistent[turn % 4];
      input.regions[0].permeability = {3e-13, 2e-13, 1e-13};
      input.regions[0].cross_permeability = {0.2e-13, -0.5e-13, 1e-13};
      hold_sides(input, "1e5 * x + 2e5 * y - 3e5 * z");
      Scenario scenario(input, multigrid());

      EXPECT_LT(error_of(scenario, [&](const Vec3& x) { return dot(gradient, x); }), 1e-2) << turn;
      for (int axis = 0; axis < 3; ++axis)
        EXPECT_NEAR(scenario.reservoir.inflows()[2 * axis] / (1000 * velocity[axis]), 1, 1e-7);
      for (const Vec3& v : scenario.reservoir.darcy_velocity())
        EXPECT_LT(length(v - velocity), 1e-6 * length(velocity));
    }
  }
}

TEST(Mimetic, ASmoothPressureConvergesAtSecondOrderOnDistortedMeshes) {
  const auto exact = [](const Vec3& x) {
    return 1e5 * std::exp(x[0]) * std::sin(0.6 * x[1] + 0.8 * x[2]);
  };
  for (const CellType type : {CellType::tetrahedron, CellType::hexahedron}) {
    Values errors;
    for (const int n : {8, 16}) {
      Case input = distorted_cube(n, type);
      hold_sides(input, "1e5 * exp(x) * sin(0.6 * y + 0.8 * z)");
      Scenario scenario(input, multigrid());
      errors.push_back(error_of(scenario, exact));
    }
    EXPECT_GT(std::log2(errors[0] / errors[1]), 1.8);
  }
}

/// On a box, quasiTPFA is the two-point scheme, but for the density in the weight of a half cell.
void expect_as_with_two_points(Case input, double tolerance) {
  input.newton.tolerance = 1e-10;
  Scenario two_point(input, multigrid());
  input.inner_product = InnerProduct::quasi_two_point;
  Scenario mimetic(input, multigrid());
  for (int step = 0; step < 3; ++step) {
    EXPECT_LT(largest_difference(mimetic.run(1, 2e4), two_point.run(1, 2e4)), tolerance);
    EXPECT_LT(largest_difference(mimetic.reservoir.inflows(), two_point.reservoir.inflows()),
              1e-5 * tolerance);
  }
  EXPECT_NEAR(mimetic.reservoir.state().balance.error(), 0, 1e-9);
  EXPECT_LE(mimetic.reservoir.state().effort.newton_iterations,
            two_point.reservoir.state().effort.newton_iterations + 6);
}

SmallDeck block() {
  SmallDeck deck;
  deck.cells = {6, 4, 3};
  deck.size = {600, 400, 30};
  deck.gravity = -10;
  deck.add_box("corner", {-1, -1, -1}, {101, 101, 11});
  return deck;
}

TEST(Mimetic, AgreesWithTwoPointsOnABoxWithWells) {
  SmallDeck deck = block();
  deck.fluid_compressibility = 1e-9;
  deck.permeability_exponent = 1e-8;
  deck.add_well(50, 50,
                R"(type="injector" control="totalVolRate" targetTotalRate="0.01" targetBHP="5e7")");
  deck.add_well(
      60, 60, R"(type="producer" control="totalVolRate" targetTotalRate="0.002" targetBHP="1e7")");
  deck.add_well(550, 350,
                R"(type="producer" control="totalVolRate" targetTotalRate="1" targetBHP="1.8e7")");
  expect_as_with_two_points(deck.read(), 1);
}

TEST(Mimetic, AgreesWithTwoPointsOnABoxWithConditionsAndMultipliers) {
  for (const double multiplier : {0.0, 0.1, 3.0}) {
    SmallDeck deck = block();
    deck.add_source("corner", R"(scale="-3")");
    deck.hold_faces("xpos", R"(scale="1.9e7" beginTime="2e4" endTime="4e4")");
    Case input = deck.read();
    input.dirichlet = {value_in(slab(0, 100, 200), 2.1e7)};
    input.face_multipliers = {value_in(slab(0, 400, 400), multiplier)};
    expect_as_with_two_points(input, 0.1);
  }
}

TEST(Mimetic, AClosedRigidRegionKeepsItsMeanPressure) {
  SmallDeck deck = block();
  deck.rock_compressibility = 0;
  deck.add_box("far", {499, 299, 19}, {601, 401, 31});
  deck.add_source("corner", R"(scale="-1")");
  deck.add_source("far", R"(scale="1")");
  expect_as_with_two_points(deck.read(), 0.1);
}

TEST(Mimetic, WaterAtRestStaysSo) {
  Case input = distorted_cube(3, CellType::tetrahedron);
  input.gravity = {0, 0, -10};
  input.regions[0].material.pores.compressibility = 1e-9;
  input.initial_values = {{value_in(slab(0, 0, 1), 1)}};
  input.initial_values[0].specification.function = profile(2, {0, 1}, {1e7, 1e7 - 1e4});
  Scenario scenario(input, multigrid());

  EXPECT_LT(error_of(scenario, [](const Vec3& x) { return 1e7 - 1e4 * x[2]; }), 1e-4);
}

TEST(Mimetic, OnlyItTakesAFullTensorAndOnlyADefiniteOne) {
  Case input = box_case({2, 1, 1}, {1, 1, 1});
  input.regions[0].cross_permeability = {0, 0, 0.5e-13};
  EXPECT_THAT(error_from([&] { Scenario{input}; }), HasSubstr("use <SinglePhaseHybridFVM>"));
  input.inner_product = InnerProduct::simple;
  input.regions[0].cross_permeability = {0.9e-13, -0.9e-13, 0.9e-13};
  EXPECT_THAT(error_from([&] { Scenario{input}; }), HasSubstr("not positive definite"));
}

}  // namespace
}  // namespace flow3d::test
