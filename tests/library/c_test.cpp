// The C interface.

#include <flow3d/solver.h>

#include "rod.hpp"

namespace flow3d::test {
namespace {

using testing::HasSubstr;

flow3d_csr csr_of(const Rod<std::int32_t, std::int64_t>& rod) {
  flow3d_csr A{};
  A.rows = static_cast<std::int64_t>(rod.b.size());
  A.entries = static_cast<std::int64_t>(rod.values.size());
  A.offsets = rod.offsets.data();
  A.columns_64 = rod.columns.data();
  A.values = rod.values.data();
  return A;
}

TEST(C, SolvesRefreshesAndApplies) {
  Rod<std::int32_t, std::int64_t> rod(3000);
  const flow3d_csr A = csr_of(rod);
  const flow3d_options options{"kokkos", "bicgstab", nullptr, 0};
  flow3d_solver* solver = nullptr;
  ASSERT_EQ(flow3d_create(&solver, &A, &options, MPI_COMM_WORLD), FLOW3D_SUCCESS);
  ASSERT_EQ(flow3d_set_near_null_space(solver, 1, rod.b.data()), FLOW3D_SUCCESS);
  ASSERT_EQ(flow3d_setup(solver), FLOW3D_SUCCESS);
  for (double& value : rod.values) value *= 2;
  ASSERT_EQ(flow3d_refresh(solver), FLOW3D_SUCCESS);
  flow3d_result result{};

  ASSERT_EQ(flow3d_solve(solver, 1, rod.b.data(), rod.x.data(), nullptr, &result), FLOW3D_SUCCESS);

  EXPECT_TRUE(result.converged);
  EXPECT_LE(result.residual, 1e-8);
  if (is_last_rank()) {
    EXPECT_NEAR(rod.x.back(), 750, 1e-3);
  }
  EXPECT_THAT(flow3d_explanation(solver), HasSubstr("bicgstab"));
  EXPECT_THAT(flow3d_warnings(solver), HasSubstr("near-null vectors are not used"));
  std::vector<double> z(rod.x.size());
  EXPECT_EQ(flow3d_apply(solver, rod.b.data(), rod.x.data()), FLOW3D_SUCCESS);
  EXPECT_EQ(flow3d_apply_in_stream(solver, rod.b.data(), z.data(), nullptr), FLOW3D_SUCCESS);
  EXPECT_EQ(z, rod.x);
  EXPECT_THAT(z, testing::Each(testing::Gt(1)));
  flow3d_destroy(solver);
}

TEST(C, EachFailureHasItsStatusAndMessage) {
  Rod<std::int32_t, std::int64_t> rod(3000);
  const flow3d_csr A = csr_of(rod);
  const flow3d_options unknown{nullptr, "minres", nullptr, 0};
  flow3d_solver* solver = nullptr;
  const auto solve = [&](const flow3d_goal& goal) {
    return flow3d_solve(solver, 1, rod.b.data(), rod.x.data(), &goal, nullptr);
  };

  EXPECT_EQ(flow3d_create(&solver, &A, &unknown, MPI_COMM_WORLD), FLOW3D_BAD_INPUT);
  EXPECT_THAT(flow3d_error(), HasSubstr("no method 'minres'"));
  EXPECT_EQ(solve({}), FLOW3D_BAD_INPUT);
  EXPECT_STREQ(flow3d_error(), "the solver is a null pointer");
  ASSERT_EQ(flow3d_create(&solver, &A, nullptr, MPI_COMM_WORLD), FLOW3D_SUCCESS);
  ASSERT_EQ(flow3d_setup(solver), FLOW3D_SUCCESS);
  flow3d_goal goal{};
  goal.max_iterations = 1;
  EXPECT_EQ(solve(goal), FLOW3D_NO_CONVERGENCE);
  EXPECT_THAT(flow3d_error(), HasSubstr("iteration limit after 1"));
  int calls = 0;
  goal = {};
  goal.context = &calls;
  goal.callback = [](int /*iteration*/, double /*residual*/, void* count) {
    return ++*static_cast<int*>(count) < 2 ? 1 : 0;
  };
  EXPECT_EQ(solve(goal), FLOW3D_STOPPED);
  EXPECT_EQ(calls, 2);
  flow3d_destroy(solver);
}

}  // namespace
}  // namespace flow3d::test
