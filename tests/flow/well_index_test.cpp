#include "flow/wells/well_index.hpp"

#include <numeric>

#include "mesh/vtk/types.hpp"
#include "support/errors.hpp"
#include "support/scenario.hpp"

namespace flow3d::test {
namespace {

/// An upright prism on that base, turned about z.
WellIndex in_prism(const std::vector<Vec3>& base, double height, const Vec3& k,
                   const Vec3& direction, double angle = 0) {
  std::vector<Vec3> x;
  for (const double z : {0.0, height}) {
    for (const Vec3& corner : base) x.push_back(turned(corner + Vec3{5000, 0, z}, angle));
  }
  std::vector<int> nodes(x.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  return peaceman({nodes.data(), vtk::solid_with(static_cast<int>(nodes.size()))}, x.data(), k,
                  turned(direction, angle), 0.1, 3);
}

const std::vector<Vec3> rectangle{{0, 0, 0}, {10, 0, 0}, {10, 20, 0}, {0, 20, 0}};

TEST(WellIndex, InABoxItIsPeacemansForTheNearestAxis) {
  const Vec3 k{4e-13, 1e-13, 1e-14};

  const WellIndex vertical = in_prism(rectangle, 4, k, {0.5, 0, -1});
  const WellIndex along_y = in_prism(rectangle, 4, k, {0.5, 1, 0});

  EXPECT_NEAR(vertical.radius, 0.28 * std::sqrt(50 + 800) / (std::sqrt(0.5) + std::sqrt(2)), 1e-11);
  EXPECT_NEAR(vertical.value, 2 * M_PI * 4 * 2e-13 / (std::log(vertical.radius / 0.1) + 3), 1e-24);
  EXPECT_NEAR(along_y.value * (std::log(along_y.radius / 0.1) + 3),
              2 * M_PI * 20 * std::sqrt(4e-27), 1e-24);
}

TEST(WellIndex, ItDoesNotDependOnWhichWayNorthIs) {
  const Vec3 k{1e-13, 1e-13, 1e-14};
  for (const std::vector<Vec3>& base : {rectangle, {{0, 0, 0}, {30, 0, 0}, {5, 20, 0}}}) {
    for (const Vec3& direction : {Vec3{0, 0, -1}, {1, 0.3, -0.2}, {0, 1, 0}}) {
      const double upright = in_prism(base, 4, k, direction).value;
      for (const double angle : {0.3, M_PI / 4, 2.0})
        EXPECT_NEAR(in_prism(base, 4, k, direction, angle).value / upright, 1, 1e-10);
    }
  }
}

// On a lattice of cells whose centres are d apart, r_e is exp(-gamma) d / 2 for triangles, and that
// over sqrt(3) for hexagons. Being 15% off moves an index by 2%.
TEST(WellIndex, RegularPrismsGetNearlyTheRadiusOfTheirLattice) {
  for (const int corners : {3, 6}) {
    std::vector<Vec3> base(corners);
    for (int k = 0; k < corners; ++k) base[k] = turned({50, 0, 0}, 2 * M_PI * k / corners);
    const double d = 100 * std::cos(M_PI / corners);

    const WellIndex index = in_prism(base, 4, {1e-13, 1e-13, 1e-13}, {0, 0, -1});

    EXPECT_NEAR(index.radius / (0.2807 * d / std::sqrt(corners == 3 ? 1 : 3)), 1, 0.15);
    EXPECT_NEAR(index.value * (std::log(index.radius / 0.1) + 3), 2 * M_PI * 4e-13, 1e-24);
  }
}

TEST(WellIndex, ADippingLayerKeepsItsThickness) {
  const Vec3 k{1e-13, 1e-13, 1e-13};
  const std::vector<Vec3> dipping{{0, 0, 0}, {10, 0, 3}, {10, 20, 3}, {0, 20, 0}};

  EXPECT_NEAR(
      in_prism(dipping, 0.5, k, {0, 0, -1}).value / in_prism(rectangle, 0.5, k, {0, 0, -1}).value,
      1, 1e-10);
}

}  // namespace
}  // namespace flow3d::test
