#include <gtest/gtest.h>

#include <cmath>

#include "support/scenario.hpp"

namespace flow3d::test {
namespace {

/// Two fluids, gravity, a graded mesh and strong nonlinearity, at a rough pressure.
class Assembly : public testing::TestWithParam<PermeabilityLaw::Kind> {
 protected:
  static Case rough_case() {
    Case input = box_case({4, 3, 3}, {8, 3, 30});
    input.mesh.axes[0] = {{0, 3, 8}, {2, 2}, {0.3, 0}};
    input.mesh.block_at = input.region_of_block = {0, 1};
    input.gravity = {1, 0, -9.81};
    input.regions.push_back(input.regions[0]);
    input.regions[0].material.fluid = {1e5, 1000, 2e-8, 0.001, 1e-8};
    input.regions[0].material.pores = {2e6, 1e-8};
    input.regions[1].material.fluid = {
        0, 700, 5e-8, 0.004, 3e-8, Law::exponential, Law::exponential};
    input.regions[1].permeability = {3e-13, 1e-14, 2e-12};
    input.regions[1].material.permeability = {GetParam(), {2e-7, 1e-7, -1e-7}, 4e6, 5e-12};
    return input;
  }

  Assembly() {
    for (double& value : p_) value = 5e6 + 2e6 * value;
  }

  Vector on_device(const Values& whole) const {
    const auto first = whole.begin() + rows_.first();
    return with_ghosts(space, "test", {first, first + rows_.owned()}, model_.halo());
  }

  Values residual_at(const Values& p) {
    assemble(model_,
             {100, on_device(Values(n, 4e6)), {}, on_device(dirichlet_), on_device(Values(n, 0.1))},
             on_device(p), system_);
    return gathered(rows_, system_.residual);
  }

  static constexpr int n = 36;
  Case input_ = rough_case();
  Mesh mesh_ = mesh_of(input_);
  Model model_ =
      make_model(space, mesh_, make_initial_fields(mesh_, input_, EmptySets::refuse), input_);
  Distribution rows_ = model_.pattern.matrix.rows;
  LinearSystem system_ = make_linear_system(model_, true);
  Values p_ = random_values(n, 1);
  Values dirichlet_ = Values(n, NAN);
};

TEST_P(Assembly, TheJacobianMatchesCentralDifferences) {
  constexpr double h = 10;
  residual_at(p_);
  const Dense columns = transposed(gathered(system_.jacobian));

  for (int j = 0; j < n; ++j) {
    Values p = p_;
    p[j] = p_[j] + h;
    Values difference = residual_at(p);
    p[j] = p_[j] - h;
    const Values below = residual_at(p);
    for (int i = 0; i < n; ++i) difference[i] = (difference[i] - below[i]) / (2 * h);
    EXPECT_LT(largest_difference(columns[j], difference), 1e-8 * columns[j][j]) << "column " << j;
  }
}

TEST_P(Assembly, ByTeamsGivesWhatThePlainKernelDoes) {
  model_.pattern.matrix.space.gpu_kernels = false;
  const Values plain_residual = residual_at(p_);
  const Dense plain = gathered(system_.jacobian);

  // On a GPU: those of a box, of prisms, of polyhedra, the most that fit, and too many.
  model_.pattern.matrix.space.gpu_kernels = true;
  for (const int entries :
       config::has_gpu ? std::vector{448, 557, 1300, 3968, 1'000'000} : std::vector{7, 20}) {
    model_.pattern.most_entries_in_team = entries;
    fill(space, system_.jacobian.values, NAN);
    EXPECT_LT(largest_difference(residual_at(p_), plain_residual), 1e-9);
    EXPECT_LT(largest_difference(gathered(system_.jacobian), plain), 1e-13 * plain[0][0]);
  }
}

TEST_P(Assembly, TheSymmetricMatrixIsSymmetricAndTheJacobianIsNot) {
  dirichlet_[5] = 1e6;

  residual_at(p_);

  const Dense S = gathered(system_.symmetric.value());
  const Dense J = gathered(system_.jacobian);
  EXPECT_LT(largest_difference(S, transposed(S)), 1e-15 * S[0][0]);
  EXPECT_GT(largest_difference(J, transposed(J)), 1e-3 * J[0][0]);
}

TEST_P(Assembly, ADirichletCellsColumnMovesToTheRightHandSide) {
  const Values free_residual = residual_at(p_);
  const Dense J = gathered(system_.jacobian);
  dirichlet_[17] = p_[17] + 3e5;

  const Values residual = residual_at(p_);

  Values expected(n);
  for (int i = 0; i < n; ++i) expected[i] = i == 17 ? 0 : -free_residual[i] - J[i][17] * 3e5;
  EXPECT_LT(largest_difference(gathered(rows_, system_.rhs), expected), 1e-9);
  EXPECT_NEAR(residual[17], -J[17][17] * 3e5, 1e-9);
  Values column(n);
  column[17] = J[17][17];
  EXPECT_EQ(transposed(gathered(system_.jacobian))[17], column);
}

TEST_P(Assembly, TheNormsAreGeoss) {
  const Values R = residual_at(p_);
  const Step step{100, {}, on_device(Values(n, 900)), {}, {}};
  double squares = 0;
  for (const double value : R) squares += value * value;
  NewtonParameters parameters;

  EXPECT_DOUBLE_EQ(residual_norm(step, system_, parameters),
                   largest_difference(R, Values(n)) / 900);
  parameters.norm = ResidualNorm::l2;
  EXPECT_NEAR(residual_norm(step, system_, parameters), std::sqrt(squares / (900 * n)), 1e-10);
}

TEST_P(Assembly, ANanNeverLooksConverged) {
  p_[20] = NAN;
  residual_at(p_);
  EXPECT_TRUE(std::isinf(residual_norm({100, {}, on_device(Values(n, 900)), {}, {}}, system_, {})));
}

// The symmetric part sends a CPU to the plain kernel.
TEST(AssemblyOfABox, ByRunsOfRowsGivesWhatThePlainKernelDoes) {
  Case input = box_case({75, 4, 3}, {75, 4, 30});
  input.gravity = {0, 0, -9.81};
  input.regions[0].material.fluid = {1e5, 1000, 2e-8, 0.001, 0};
  const Mesh mesh = mesh_of(input);
  Model model = make_model(space, mesh, make_initial_fields(mesh, input, EmptySets::refuse), input);
  const auto field = [&](double mean, double spread, unsigned seed) {
    Values values = random_values(model.cells(), seed);
    for (double& value : values) value = mean + spread * value;
    return values;
  };
  Values given(model.cells(), NAN);
  for (int i = 9; i < model.cells(); i += 41) given[i] = 6e6;
  const auto on_device = [&](const Values& own) {
    return with_ghosts(space, "test", own, model.halo());
  };
  const Step step{
      100, on_device(field(4e6, 1e5, 1)), {}, on_device(given), on_device(field(0, 0.1, 2))};
  const Vector pressure = on_device(field(5e6, 2e6, 3));
  const auto assembled = [&](bool with_symmetric) {
    const LinearSystem system = make_linear_system(model, with_symmetric);
    assemble(model, step, pressure, system);
    return Dense{to_host(system.jacobian.values), to_host(system.rhs), to_host(system.residual)};
  };
  const Dense plain = assembled(true);

  for (const bool wide : {false, true}) {
    model.pattern.matrix.space.wide_vectors = wide;
    EXPECT_TRUE(assembled(false) == plain);
  }
}

INSTANTIATE_TEST_SUITE_P(EachLaw, Assembly,
                         testing::Values(PermeabilityLaw::Kind::constant,
                                         PermeabilityLaw::Kind::carman_kozeny,
                                         PermeabilityLaw::Kind::exponential,
                                         PermeabilityLaw::Kind::hyperbolic));

}  // namespace
}  // namespace flow3d::test
