#include <gtest/gtest.h>

#include "output/outputs.hpp"
#include "runtime/collective.hpp"
#include "support/files.hpp"
#include "support/scenario.hpp"

namespace flow3d::test {
namespace {

TEST(Output, TheFinalStateIsInOrderAndExactAcrossBatches) {
  const Scratch scratch;
  const Case input = box_case({5, 4, 2}, {5, 4, 2});
  const Mesh mesh = mesh_of(input);
  Values pressure;
  for (const GlobalIndex id : mesh.id) pressure.push_back(1e7 / static_cast<double>(id + 3));

  write_final_state(scratch / "state.csv", mesh, input, {pressure}, 7);

  if (rank_of(mesh.comm()) != 0) return;
  Dense expected;
  for (const double z : {0.5, 1.5}) {
    for (const double y : {0.5, 1.5, 2.5, 3.5}) {
      for (const double x : {0.5, 1.5, 2.5, 3.5, 4.5}) {
        const auto id = static_cast<double>(expected.size());
        expected.push_back({id, x, y, z, 1e7 / (id + 3)});
      }
    }
  }
  EXPECT_EQ(rows_of(scratch / "state.csv"), expected);
}

}  // namespace
}  // namespace flow3d::test
