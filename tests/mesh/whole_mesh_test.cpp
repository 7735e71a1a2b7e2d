#include "mesh/whole_mesh.hpp"

#include <numeric>
#include <random>

#include "mesh/graph.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

/// A cube, a pyramid on its top, a tetrahedron on that one's front, and a wedge on the cube's
/// right.
WholeMesh house() {
  WholeMesh mesh;
  mesh.name = "house.vtu";
  mesh.nodes = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0},     {0, 1, 0},    {0, 0, 1},   {1, 0, 1},
                {1, 1, 1}, {0, 1, 1}, {0.5, 0.5, 2}, {0.5, -1, 2}, {2, 0.5, 0}, {2, 0.5, 1}};
  mesh.cell_nodes = {8, {0, 1,  2, 3, 4,  5,  6,  7,   //
                         4, 5,  6, 7, 8,  -1, -1, -1,  //
                         4, 5,  8, 9, -1, -1, -1, -1,  //
                         1, 10, 2, 5, 11, 6,  -1, -1}};
  mesh.types = {CellType::hexahedron, CellType::pyramid, CellType::tetrahedron, CellType::wedge};
  mesh.id = {10, 20, 30, 40};
  return mesh;
}

TEST(WholeMesh, CellsOfAllShapesMeetAtTheirFaces) {
  EXPECT_THAT(connect(house()).across.values, ElementsAre(-1, 3, -1, -1, -1, 1,   //
                                                          2, -1, -1, -1, 0, -1,   //
                                                          -1, -1, -1, 1, -1, -1,  //
                                                          -1, -1, 0, -1, -1, -1));
  EXPECT_THAT(volumes_of(house()),
              testing::Pointwise(testing::DoubleEq(), {1.0, 1.0 / 3, 0.25, 0.5}));
}

TEST(WholeMesh, BadCellsAreRefusedByTheirIds) {
  WholeMesh mesh = house();
  std::swap(mesh.cell_nodes[2][0], mesh.cell_nodes[2][1]);
  EXPECT_THAT(error_from([&] { volumes_of(mesh); }),
              AllOf(HasSubstr("house.vtu: cell 30"), HasSubstr("inverted"), HasSubstr("1 of 4")));

  mesh = house();
  mesh.nodes[9] = {0.5, 1, 3};
  EXPECT_THAT(error_from([&] { volumes_of(mesh); }),
              AllOf(HasSubstr("cell 30"), HasSubstr("no volume")));

  mesh = house();
  std::copy_n(mesh.cell_nodes[2], 8, mesh.cell_nodes[3]);
  mesh.types[3] = mesh.types[2];
  EXPECT_THAT(error_from([&] { connect(mesh); }), HasSubstr("cells 20, 30 and 40 share the face"));

  std::copy_n(mesh.cell_nodes[0], 8, mesh.cell_nodes[1]);
  mesh.types[1] = mesh.types[0];
  EXPECT_THAT(error_from([&] { connect(mesh); }),
              HasSubstr("cells 10 and 20 lie on the same side"));
  EXPECT_THAT(error_from([] { check_mesh_size("huge", 100'000'000, 22); }), HasSubstr("32-bit"));
}

TEST(WholeMesh, ACellWithItsPointsOutOfOrderIsFound) {
  WholeMesh mesh = house();
  EXPECT_THAT(misfits_of(mesh, connect(mesh)), ElementsAre());

  std::rotate(mesh.cell_nodes[0] + 4, mesh.cell_nodes[0] + 5, mesh.cell_nodes[1]);
  EXPECT_THAT(misfits_of(mesh, connect(mesh)), ElementsAre(std::pair(0, 3)));

  mesh = house();
  std::swap(mesh.cell_nodes[1][0], mesh.cell_nodes[1][1]);
  EXPECT_THAT(
      error_from([&] { connect(mesh); }),
      HasSubstr("cells 10 and 20 have the points of their face at (0.5, 0.5, 1) in different"));
}

std::vector<double> volumes_when_upright(WholeMesh mesh) {
  turn_upright(mesh, std::vector<bool>(mesh.cells()));
  std::vector<double> volumes = volumes_of(mesh);
  connect(mesh);
  return volumes;
}

TEST(WholeMesh, AMirroredMeshAndAWedgeInEitherOrderHaveTheirVolumes) {
  for (const double z : {1, -1}) {
    for (const bool reversed : {false, true}) {
      WholeMesh mesh = house();
      for (Vec3& node : mesh.nodes) node[2] *= z;
      if (reversed) std::copy_n(std::array{1, 2, 10, 5, 6, 11}.data(), 6, mesh.cell_nodes[3]);

      EXPECT_THAT(volumes_when_upright(mesh),
                  testing::Pointwise(testing::DoubleEq(), {1.0, 1.0 / 3, 0.25, 0.5}));
    }
  }
}

TEST(WholeMesh, OneTangledCellIsRefusedEvenSo) {
  WholeMesh mirrored = house();
  for (Vec3& node : mirrored.nodes) node[2] *= -1;
  std::swap(mirrored.cell_nodes[2][0], mirrored.cell_nodes[2][1]);
  WholeMesh folded = house();
  folded.nodes[10][0] = folded.nodes[11][0] = 0.5;

  EXPECT_THAT(error_from([&] { volumes_when_upright(mirrored); }),
              AllOf(HasSubstr("cell 30"), HasSubstr("1 of 4")));
  EXPECT_THAT(error_from([&] { volumes_when_upright(folded); }),
              HasSubstr("cells 10 and 40 lie on the same side"));
}

/// A square of 30 x 30 cells, in which the one at i + 30 j has this number.
Graph lattice(const std::vector<int>& number) {
  CellRows neighbours{4, std::vector<int>(3600, no_neighbour)};
  for (int k = 0; k < 900; ++k) {
    int* row = neighbours[number[k]];
    if (k % 30 > 0) row[0] = number[k - 1];
    if (k % 30 < 29) row[1] = number[k + 1];
    if (k >= 30) row[2] = number[k - 30];
    if (k < 870) row[3] = number[k + 30];
  }
  return graph_of({neighbours});
}

TEST(WholeMesh, AShuffledOrderIsMadeLocalAndAGoodOneIsKept) {
  std::vector<int> number(900);
  std::iota(number.begin(), number.end(), 0);
  EXPECT_EQ(order_for_locality(lattice(number)).vertices, number);

  std::shuffle(number.begin(), number.end(), std::mt19937(1));
  const Graph graph = lattice(number);
  const Ordering ordering = order_for_locality(graph);

  EXPECT_EQ(ordering.components, 1);
  ASSERT_TRUE(std::is_permutation(number.begin(), number.end(), ordering.vertices.begin()));
  const std::vector<int> place = places_in(ordering.vertices);
  for (int i = 0; i < graph.size(); ++i) {
    for (int k = graph.offsets[i]; k < graph.offsets[i + 1]; ++k)
      EXPECT_LE(std::abs(place[i] - place[graph.columns[k]]), 31);
  }
  EXPECT_EQ(order_for_locality({{0, 1, 1, 2, 2}, {2, 0}}).components, 3);
}

}  // namespace
}  // namespace flow3d::test
