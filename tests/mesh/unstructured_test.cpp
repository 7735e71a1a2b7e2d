#include <numeric>
#include <random>

#include "flow/fields.hpp"
#include "mesh/sets.hpp"
#include "runtime/collective.hpp"
#include "support/errors.hpp"
#include "support/scenario.hpp"

namespace flow3d::test {
namespace {

TEST(Unstructured, AShuffledBoxGivesTheBoxsAnswer) {
  Case input = box_case({7, 6, 5}, {70, 30, 10});
  input.mesh.axes[0].bias = {0.4};
  input.gravity = {0, 0, -9.81};
  input.regions[0].material.fluid.compressibility = 1e-8;
  Specification layers = value_in(Everywhere{}, 1e-14);
  layers.function = profile(2, {0, 10}, {1, 30});
  input.initial_values = {{layers, Field::permeability, 1}, {value_in(Everywhere{}, 1e6)}};
  input.face_multipliers = {value_in(slab(1, 15, 15), 0.01)};
  input.face_pressures = {value_in(slab(1, 0, 0), 1e6)};
  input.sources = {value_in(slab(1, 25, 30), 0.1)};
  WellControls controls;
  controls.rate = {{{0}}, {1}};
  controls.bhp = {{{0}}, {5e5}};
  input.wells = {vertical_well(input, 33, 12, controls)};

  const Values expected = Scenario(input).run(3, 1e3);

  EXPECT_LT(largest_difference(Scenario(as_shuffled_list(input)).run(3, 1e3), expected), 1e-3);
  EXPECT_GT(largest_difference(Values(expected.size(), 1e6), expected), 1e5);
}

TEST(Unstructured, RanksGetEvenSharesAndFewGhosts) {
  const Mesh mesh = mesh_of(as_shuffled_list(box_case({30, 10, 10}, {1, 1, 1})));

  EXPECT_NEAR(mesh.owned() * size_of(mesh.comm()), 3000, 100);
  EXPECT_LE(mesh.halo->ghosts().size(), 300);
  EXPECT_LE(mesh.nodes.size(), 1.7 * mesh.owned());
}

TEST(Unstructured, RanksMayOutnumberCells) {
  Case input = box_case({2, 1, 1}, {2, 1, 1});
  input.face_pressures = {value_in(slab(0, 0, 0), 4), value_in(slab(0, 2, 2), 0)};

  EXPECT_LT(largest_difference(Scenario(as_shuffled_list(input)).run(1, 1), {3, 1}), 1e-6);
}

/// Three layers of 6 x 5 regular hexagonal prisms, whose nodes lie on a lattice of 14 x 17 x 4.
WholeMesh honeycomb() {
  WholeMesh whole;
  const Piece lattice{{}, {14, 17, 4}};
  whole.nodes.resize(product(lattice.size));
  for_each_cell(lattice, [&](int n, const Index3& at) {
    whole.nodes[n] = {at[0] * std::sqrt(3) / 2, at[1] / 2.0, at[2] * 0.7};
  });
  const std::vector<std::pair<int, int>> corners{{1, 0}, {2, 1}, {2, 3}, {1, 4}, {0, 3}, {0, 1}};
  whole.types.assign(90, CellType::prism6);
  whole.cell_nodes.width = 12;
  for (int id = 0; id < 90; ++id) {
    const auto [i, j, k] = Piece{{}, {6, 5, 3}}.cell_at(id);
    for (const int z : {k, k + 1}) {
      for (const auto& [x, y] : corners) {
        whole.cell_nodes.values.push_back(
            static_cast<int>(lattice.index_of({2 * i + j % 2 + x, 3 * j + y, z})));
      }
    }
    whole.id.push_back(id);
    whole.block.push_back(0);
  }
  return whole;
}

// The mesh is K-orthogonal, and a skin of Dirichlet cells surrounds 12 free cells.
TEST(Unstructured, ALinearPressureIsExactOnHexagonalPrisms) {
  Case input = box_case({1, 1, 1}, {1, 1, 1});
  input.mesh.file = std::make_shared<WholeMesh>(honeycomb());
  WholeMesh& whole = *input.mesh.file;
  whole.outline.blocks = {"skin", "core"};
  input.region_of_block = {0, 0};
  Values exact;
  for (int id = 0; id < 90; ++id) {
    const auto [i, j, k] = Piece{{}, {6, 5, 3}}.cell_at(id);
    whole.block[id] = i % 5 > 0 && j % 4 > 0 && k == 1 ? 1 : 0;
    exact.push_back(1e4 * (1.5 * j + 1));
  }
  input.dirichlet = {value_in(Everywhere{}, 1e4)};
  input.dirichlet[0].function = profile(1, {0, 100}, {0, 100});
  input.dirichlet[0].blocks = {true, false};
  Scenario scenario(input);

  EXPECT_LT(largest_difference(scenario.run(1, 1), exact), 1e-5);
  EXPECT_LT(measure_skew(scenario.mesh, scenario.fields, input).worst, 1e-10);
}

// Shearing x by y / 4 tilts the faces across x, and the lines between centres along y.
TEST(Unstructured, TheSkewOfAShearedBoxIsItsAngle) {
  Case input = as_shuffled_list(box_case({4, 4, 4}, {4, 4, 4}));
  for (Vec3& node : input.mesh.file->nodes) node[0] += node[1] / 4;
  const double angle = std::atan(0.25) * 180 / M_PI;
  const Mesh mesh = mesh_of(input);
  const auto skew = [&] {
    return measure_skew(mesh, make_initial_fields(mesh, input, EmptySets::refuse), input);
  };

  EXPECT_NEAR(skew().worst, angle, 1e-12);
  EXPECT_NEAR(skew().mean, 2 * angle / 3, 1e-12);
  // Along x, the sides across x give 1 for 1, and those across y give 4 / 17 for 0, at 17 / 16 of
  // the resistance.
  EXPECT_NEAR(skew().flux_error[0], 1 / std::sqrt(17), 1e-12);
  EXPECT_NEAR(skew().flux_error[2], 0, 1e-12);
  input.regions[0].permeability[1] *= 4;
  EXPECT_NEAR(skew().worst, 45, 1e-12);
}

// Layers 1 thick, whose pillars are raised by up to 5. A cell holds the line from its centre to
// the middle of each pillar.
TEST(Unstructured, PointsAreFoundInThinTwistedLayers) {
  const Case input = as_shuffled_list(box_case({4, 4, 4}, {400, 400, 4}));
  WholeMesh& whole = *input.mesh.file;
  for (Vec3& node : whole.nodes)
    node[2] += 5 * std::sin(node[0] * node[0] + node[1] * node[0] + node[1]);
  std::vector<Vec3> points;
  for (int i = 0; i < whole.cells(); ++i) {
    const Cell cell = whole.cell(i);
    for (int k = 0; k < 4; ++k) {
      points.push_back(0.4 * (whole.nodes[cell.nodes[k]] + whole.nodes[cell.above(k)]) +
                       0.2 * centre_of(cell, whole.nodes.data()));
    }
  }
  const Mesh mesh = mesh_of(input);

  const std::vector<Place> places = locate(mesh, points, {true});

  for (std::size_t k = 0; k < places.size(); ++k) {
    EXPECT_TRUE(places[k].found);
    EXPECT_TRUE(places[k].cell < 0 || mesh.id[places[k].cell] == whole.id[k / 4]) << k;
  }
}

TEST(Unstructured, ArraysAndNodeSetsFollowTheirCells) {
  Case input = as_shuffled_list(box_case({8, 5, 4}, {8, 5, 4}));
  WholeMesh& whole = *input.mesh.file;
  whole.outline.components = {1};
  whole.outline.node_sets = {"bottom"};
  whole.arrays = {{whole.id.begin(), whole.id.end()}};
  whole.node_sets = {std::vector<int>(54)};
  std::iota(whole.node_sets[0].begin(), whole.node_sets[0].end(), 0);
  input.imports.emplace_back().blocks = {true};
  const Mesh mesh = mesh_of(input);

  EXPECT_EQ(make_initial_fields(mesh, input, EmptySets::refuse).pressure,
            Values(mesh.id.begin(), mesh.id.end()));
  EXPECT_EQ(select_sides(mesh, value_in(NodeSet{0}, 0), EmptySets::refuse).total, 40);
}

// One layer, whose top and bottom are one surface: that has all the nodes, but only 6 of 18 sides.
TEST(Unstructured, ATaggedSurfaceIsItsPolygons) {
  Case input = as_shuffled_list(box_case({3, 1, 1}, {3, 1, 1}));
  WholeMesh& whole = *input.mesh.file;
  whole.outline.node_sets = {"7"};
  std::vector<int>& nodes = whole.node_sets.emplace_back();
  for (int i = 0; i < 3; ++i) {
    nodes.insert(nodes.end(),
                 {i, i + 1, i + 5, i + 4, i + 8, i + 9, i + 13, i + 8, i + 13, i + 12});
    whole.polygon_sizes[0].insert(whole.polygon_sizes[0].end(), {4, 3, 3});
  }
  const Mesh mesh = mesh_of(input);

  EXPECT_EQ(select_sides(mesh, value_in(NodeSet{0}, 0), EmptySets::refuse).total, 6);
  EXPECT_THAT(error_from([&] { select_cells(mesh, value_in(NodeSet{0}, 0), EmptySets::refuse); }),
              HasSubstr("which is a surface"));
}

TEST(Unstructured, TheTreeFindsWhatASearchOfAllCellsDoes) {
  const Case box = box_case({17, 13, 11}, {1, 1, 1});
  for (const Mesh& mesh : {mesh_of(box), mesh_of(turned(box, 0.2))}) {
    for (unsigned seed = 0; seed < 20; ++seed) {
      const Values r = random_values(7, seed);
      const Vec3 a{0.3 * r[0], 0.3 * r[1], 0.3 * r[2]};
      const Vec3 b{0.7 + 0.3 * r[3], 0.7 + 0.3 * r[4], 0.7 + 0.3 * r[5]};
      for (const Shape& shape : {Shape{Box{a, b}}, Shape{Box{a, b, r[6]}},
                                 Shape{Cylinder{a, b, 0.2}}, Shape{ThickPlane{b, a, 0.3}}}) {
        std::vector<int> expected;
        for (int i = 0; i < mesh.owned(); ++i) {
          const Cell cell = mesh.cell(i);
          if (std::all_of(cell.begin(), cell.end(),
                          [&](int n) { return is_inside(shape, mesh.nodes[n]); }))
            expected.push_back(i);
        }
        EXPECT_EQ(cells_inside(mesh, shape, {true}), expected);
      }
    }
  }
}

// The third node is at 0.7 * 3 / 7, which is just under 0.3.
TEST(Unstructured, ABoxHoldsTheNodesThatRoundingPutsJustOutside) {
  const Mesh mesh = mesh_of(box_case({7, 1, 1}, {0.7, 1, 1}));
  EXPECT_EQ(select_cells(mesh, value_in(Box{{0.3, 0, 0}, {0.5, 1, 1}}, 0), EmptySets::refuse).total,
            2);
}

}  // namespace
}  // namespace flow3d::test
