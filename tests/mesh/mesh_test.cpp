#include <cmath>

#include "runtime/collective.hpp"
#include "support/errors.hpp"
#include "support/scenario.hpp"

namespace flow3d::test {
namespace {

TEST(Partition, TheAutomaticSplitCutsTheFewestFaces) {
  EXPECT_THAT(choose_split({60, 220, 85}, 4, {}), ElementsAre(1, 4, 1));
  EXPECT_THAT(choose_split({10, 10, 10}, 8, {}), ElementsAre(2, 2, 2));
  EXPECT_THAT(choose_split({10, 10, 10}, 4, {}), ElementsAre(2, 2, 1));
}

TEST(Partition, RanksThatCannotBeUsedStayEmpty) {
  EXPECT_THAT(choose_split({3, 1, 1}, 4, {}), ElementsAre(3, 1, 1));
  EXPECT_EQ(product(choose_split({5, 5, 5}, 7, {})), 6);
}

TEST(Partition, AWrongSplitIsRefusedWithTheNumbers) {
  EXPECT_THAT(error_from([] {
                choose_split({9, 9, 9}, 4, Index3{3, 1, 1});
              }),
              HasSubstr("3 parts for 4 ranks"));
  EXPECT_THAT(error_from([] {
                choose_split({9, 1, 9}, 2, Index3{1, 2, 1});
              }),
              HasSubstr("9 x 1 x 9"));
}

TEST(Partition, EachCellIsInThePieceOfItsOwner) {
  const Index3 cells{7, 5, 4};
  const Index3 split{3, 2, 4};
  for (int id = 0; id < product(cells); ++id) {
    const Index3 cell{id % 7, id / 7 % 5, id / 35};
    const Piece piece = piece_of(owner_of(cell, cells, split), cells, split);
    for (int axis = 0; axis < 3; ++axis) {
      EXPECT_GE(cell[axis], piece.first[axis]);
      EXPECT_LT(cell[axis], piece.first[axis] + piece.size[axis]);
    }
  }
}

TEST(Partition, CellsHaveTheirIdsInABoxOfBillions) {
  const Index3 cells{2560, 2560, 2560};
  const Index3 split = choose_split(cells, 1000, {});
  const Piece last = piece_of(999, cells, split);
  const Index3 corner = last.cell_at(product(last.size) - 1);

  EXPECT_THAT(last.size, ElementsAre(256, 256, 256));
  EXPECT_EQ(owner_of(corner, cells, split), 999);
  EXPECT_EQ((Piece{{}, cells}.index_of(corner)), 16'777'215'999);
}

TEST(Mesh, NeighboursMirrorTheCellAcrossEachFace) {
  const Mesh mesh = mesh_of(box_case({5, 4, 3}, {10, 4, 1.5}));

  int inner_faces = 0;
  for (int i = 0; i < mesh.owned(); ++i) {
    mesh.for_each_connection(i, [&](const Connection& connection) {
      const int j = connection.neighbour;
      const Face& face = connection.geometry;
      ++inner_faces;
      EXPECT_EQ(length(mesh.centre[i] + mesh.centre[j] - 2 * face.centre), 0);
      EXPECT_DOUBLE_EQ(length(face.area) * length(mesh.centre[i] - mesh.centre[j]), mesh.volume[i]);
    });
  }
  EXPECT_EQ(global_sum(mesh.comm(), inner_faces), 2 * (4 * 4 * 3 + 5 * 3 * 3 + 5 * 4 * 2));
}

TEST(Mesh, NoRankHoldsMoreThanItsShare) {
  const Mesh mesh = mesh_of(box_case({24, 24, 4}, {1, 1, 1}));
  const int ranks = size_of(mesh.comm());

  EXPECT_EQ(mesh.owned(), 24 * 24 * 4 / ranks);
  EXPECT_LE(mesh.centre.size(), mesh.owned() + 2 * 24 * 4);
  EXPECT_LE(mesh.nodes.size(), 1.2 * 25 * 25 * 5 / ranks);
}

TEST(Mesh, BiasChangesWidthsLinearlyAndBlocksFollowIntervals) {
  Case input = box_case({1, 1, 1}, {1, 1, 1});
  input.mesh.axes[0] = {{0, 6, 8}, {3, 2}, {0.5, 0}};
  input.mesh.block_at = {1, 0};

  const Mesh mesh = mesh_of(input);

  EXPECT_THAT(by_id(mesh, mesh.volume), ElementsAre(3, 2, 1, 1, 1));
  EXPECT_THAT(by_id(mesh, {mesh.block.begin(), mesh.block.end()}), ElementsAre(1, 1, 1, 0, 0));
}

GlobalIndex cells_in(const Shape& shape) {
  return select_cells(mesh_of(box_case({6, 6, 6}, {6, 6, 6})), value_in(shape, 0), EmptySets::warn)
      .total;
}

TEST(Sets, ACellBelongsOnlyIfAllItsNodesDo) {
  EXPECT_EQ(cells_in(Everywhere{}), 216);
  EXPECT_EQ(cells_in(Box{{0, 0, 0}, {2, 1.9, 3}}), 2 * 1 * 3);
  EXPECT_EQ(cells_in(Box{{0.1, 0.1, 0.1}, {0.9, 0.9, 0.9}}), 0);
  EXPECT_EQ(cells_in(Cylinder{{3, 3, 0}, {3, 3, 6}, 1.5}), 4 * 4);  // Not the end layers.
  EXPECT_EQ(cells_in(ThickPlane{{3, 0, 0}, {5, 0, 0}, 2}), 2 * 36);
}

TEST(Sets, ABoxTurnsAnticlockwise) {
  const Box diagonal{{-5, -0.5, 0}, {5, 0.5, 1}, M_PI / 4};
  EXPECT_TRUE(is_inside(diagonal, {3, 3, 0}));
  EXPECT_FALSE(is_inside(diagonal, {3, -3, 0}));
}

TEST(Sets, AnEmptySetIsRefusedWithWhatItHolds) {
  const Mesh mesh = mesh_of(box_case({6, 6, 6}, {6, 6, 6}));
  const auto error_for = [&](const Box& box) {
    return error_from([&] { select_cells(mesh, value_in(box, 0), EmptySets::refuse); });
  };

  EXPECT_THAT(error_for(slab(0, 5.5, 6)), HasSubstr("holds nodes, but not all those of any cell"));
  EXPECT_THAT(error_for(slab(0, 7, 9)),
              AllOf(HasSubstr("holds no node"), HasSubstr("(0, 0, 0) to (6, 6, 6)")));
}

}  // namespace
}  // namespace flow3d::test
