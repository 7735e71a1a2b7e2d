#include "mesh/cell.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "mesh/whole_mesh.hpp"

namespace flow3d::test {
namespace {

/// On a regular base in the unit circle, 2 high and leaning.
struct Solid {
  Solid(int corners, bool cone) {
    for (int k = 0; k < corners; ++k)
      x.push_back({std::cos(2 * M_PI * k / corners), std::sin(2 * M_PI * k / corners), 0});
    for (int k = 0; k < (cone ? 1 : corners); ++k) x.push_back(x[k] + Vec3{0.3, -0.2, 2});
    type = cone ? cone_on(corners) : prism_on(corners);
    nodes.resize(x.size());
    std::iota(nodes.begin(), nodes.end(), 0);
    volume = corners * std::sin(2 * M_PI / corners) / (cone ? 3 : 1);
  }

  Cell cell() const { return {nodes.data(), type}; }

  std::vector<Polygon> faces() const {
    std::vector<Polygon> all(cell().faces());
    for (int f = 0; f < cell().faces(); ++f) all[f] = face_nodes(cell(), f);
    return all;
  }

  std::vector<Vec3> x;
  std::vector<int> nodes;
  CellType type;
  double volume;
};

std::vector<Solid> all_shapes() {
  std::vector<Solid> shapes{{3, true}, {4, true}};
  for (int corners = 3; corners <= most_corners; ++corners) shapes.emplace_back(corners, false);
  return shapes;
}

TEST(Cells, EachShapeIsClosedAndHasItsVolume) {
  for (const Solid& solid : all_shapes()) {
    Vec3 sum{};
    for (const Polygon& face : solid.faces()) sum = sum + face_of(face, solid.x.data()).area;

    EXPECT_LT(length(sum), 1e-14);
    EXPECT_NEAR(volume_of(solid.cell(), solid.x.data()), solid.volume, 1e-14);
    EXPECT_FALSE(face_nodes(solid.cell(), solid.cell().faces()).is_face());
  }
}

// The unit cube under z -> z (1 + x y), whose Jacobian is 1 + x y.
TEST(Cells, AWarpedHexahedronHasTheVolumeOfItsTrilinearMap) {
  Solid solid(4, false);
  solid.x = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0},
             {0, 0, 1}, {1, 0, 1}, {1, 1, 2}, {0, 1, 1}};

  EXPECT_NEAR(volume_of(solid.cell(), solid.x.data()), 1.25, 1e-15);
}

TEST(Cells, AHexahedronThatPinchesOutIsAWedge) {
  Solid solid(4, false);
  solid.x = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {1, 0, 1}, {1, 1, 1}};
  solid.nodes = {0, 1, 2, 3, 0, 4, 5, 3};
  std::vector<int> sizes;
  for (const Polygon& face : solid.faces()) sizes.push_back(face.size);

  EXPECT_THAT(sizes, testing::ElementsAre(3, 4, 3, 2, 4, 4));
  EXPECT_NEAR(volume_of(solid.cell(), solid.x.data()), 0.5, 1e-15);
}

TEST(Cells, AFaceHasTheSameBitsFromAnyNodeAndFromBehind) {
  Solid solid(7, false);
  for (Vec3& point : solid.x) point = point + Vec3{1e5, 0.1, point[0] * point[1]};
  Polygon polygon = solid.faces().back();
  const Face front = face_of(polygon, solid.x.data());

  std::reverse(polygon.nodes.values, polygon.nodes.values + 7);
  for (int turn = 0; turn < 7; ++turn) {
    std::rotate(polygon.nodes.values, polygon.nodes.values + 1, polygon.nodes.values + 7);
    EXPECT_EQ(length(face_of(polygon, solid.x.data()).centre - front.centre), 0);
    EXPECT_EQ(length(face_of(polygon, solid.x.data()).area + front.area), 0);
  }
}

TEST(Cells, APolyhedronIsRecognisedFromItsFacesInAnyOrder) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    for (const Solid& solid : all_shapes()) {
      std::vector<Polygon> faces = solid.faces();
      std::shuffle(faces.begin(), faces.end(), random);
      for (Polygon& face : faces) {
        int* nodes = face.nodes.values;
        std::rotate(nodes, nodes + random() % face.size, nodes + face.size);
        if (random() % 2 == 0) std::reverse(nodes, nodes + face.size);
      }

      const std::vector<int> nodes = as_prism_or_cone(faces, solid.x.data());

      ASSERT_THAT(nodes, testing::UnorderedElementsAreArray(solid.nodes));
      EXPECT_NEAR(volume_of({nodes.data(), solid.type}, solid.x.data()), solid.volume, 1e-14);
    }
  }
}

TEST(Cells, OtherPolyhedraAreNot) {
  const Solid cube(4, false);
  std::vector<Polygon> open = cube.faces();
  open.pop_back();
  std::vector<Polygon> doubled = cube.faces();
  doubled[1] = doubled[0];
  const std::vector<Polygon> bipyramid{{3, {0, 1, 3}}, {3, {1, 2, 3}}, {3, {2, 0, 3}},
                                       {3, {1, 0, 4}}, {3, {2, 1, 4}}, {3, {0, 2, 4}}};

  for (const std::vector<Polygon>& faces : {open, doubled, bipyramid, {}})
    EXPECT_THAT(as_prism_or_cone(faces, cube.x.data()), testing::IsEmpty());
}

}  // namespace
}  // namespace flow3d::test
