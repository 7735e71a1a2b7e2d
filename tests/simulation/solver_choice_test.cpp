#include "simulation/solver_choice.hpp"

#include "support/errors.hpp"

namespace flow3d::test {
namespace {

AdaptedSettings choice_for(const LinearParameters& linear, std::optional<Backend> asked_for) {
  Case input;
  input.linear = linear;
  return choose_solver(input, asked_for);
}

TEST(SolverChoice, AutoTakesTheFastestAndNamesWhatItSetsAside) {
  LinearParameters linear;
  linear.method = "gmres";
  linear.amg.threshold = 0.5;

  const auto [settings, replacements] = choice_for(linear, std::nullopt);

  EXPECT_TRUE(uses_own_multigrid(settings));
  EXPECT_EQ(settings.method, Method::cg);
  EXPECT_THAT(replacements,
              ElementsAre(HasSubstr("replaces gmres with iluk"), HasSubstr("amg attributes")));
}

TEST(SolverChoice, ANamedBackEndKeepsTheDecksChoiceAndHasItsOwnDefault) {
  LinearParameters linear;
  linear.method = "bicgstab";
  EXPECT_EQ(choice_for(linear, Backend::kokkos).settings.preconditioner, Preconditioning::amg);
  EXPECT_EQ(choice_for(linear, Backend::hypre).settings.preconditioner, Preconditioning::ilu);

  linear.backend = "kokkos";
  linear.preconditioner = "jacobi";
  const auto [settings, replacements] = choice_for(linear, std::nullopt);
  EXPECT_EQ(settings.method, Method::bicgstab);
  EXPECT_EQ(settings.preconditioner, Preconditioning::jacobi);
  EXPECT_THAT(replacements, ElementsAre());
}

}  // namespace
}  // namespace flow3d::test
