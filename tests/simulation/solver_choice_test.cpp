#include <fmt/format.h>

#include "simulation/input.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

AdaptedSettings choice_for(const LinearParameters& linear, std::optional<Backend> asked_for) {
  Case input;
  input.linear = linear;
  return choose_solver(input, asked_for).candidates.front();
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

/// Such as "kokkos cg amg 200", for each candidate.
std::vector<std::string> plan_for(const std::string& method, std::optional<Backend> asked_for) {
  Case input;
  input.linear.method = method;
  input.linear.preconditioner = "amg";
  std::vector<std::string> names;
  for (const Candidate& each : choose_solver(input, asked_for).candidates) {
    const SolverSettings& s = each.settings;
    names.push_back(fmt::format("{} {} {} {}", to_string(s.backend), to_string(s.method),
                                to_string(s.preconditioner), s.max_iterations));
  }
  return names;
}

TEST(SolverChoice, TheFallbacksKeepToANamedBackEndAndMethod) {
  EXPECT_THAT(plan_for("cg", Backend::kokkos),
              ElementsAre("kokkos cg amg 200", "kokkos bicgstab amg 200", "kokkos gmres amg 200",
                          "kokkos gmres ilu 20000", "kokkos gmres none 20000"));
  EXPECT_THAT(plan_for("bicgstab", Backend::kokkos),
              ElementsAre("kokkos bicgstab amg 200", "kokkos bicgstab ilu 20000",
                          "kokkos bicgstab none 20000"));
  EXPECT_THAT(plan_for("cg", Backend::hypre), ElementsAre("hypre cg amg 200"));
  EXPECT_EQ(plan_for("cg", std::nullopt).at(3),
            config::has_hypre ? "hypre gmres amg 200" : "kokkos gmres ilu 20000");
}

}  // namespace
}  // namespace flow3d::test
