#include "solvers/settings.hpp"

#include "solvers/hypre/pool.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

SolverSettings copied_from_a_cpu_run() {
  SolverSettings settings;
  settings.backend = Backend::hypre;
  settings.method = Method::gmres;
  settings.preconditioner = Preconditioning::amg;
  settings.amg.coarsening = "Falgout";
  settings.amg.interpolation = "modifiedClassical";
  settings.amg.smoother = "fgs";
  return settings;
}

TEST(Settings, ACpuHonoursEveryAmgOption) {
  const auto [settings, replacements] = adapt(copied_from_a_cpu_run(), false);

  EXPECT_EQ(settings.amg.coarsening, "Falgout");
  EXPECT_THAT(replacements, ElementsAre());
}

TEST(Settings, AGpuNamesEachReplacementOnce) {
  const auto [settings, replacements] = adapt(copied_from_a_cpu_run(), true);

  EXPECT_EQ(settings.amg.coarsening, "PMIS");
  EXPECT_THAT(replacements, ElementsAre(HasSubstr("PMIS replaces Falgout"),
                                        HasSubstr("extendedI replaces modifiedClassical")));
  EXPECT_THAT(adapt(settings, true).replacements, ElementsAre());
}

TEST(Settings, CgGetsASymmetricSmoother) {
  SolverSettings wanted = copied_from_a_cpu_run();
  wanted.method = Method::cg;
  EXPECT_THAT(adapt(wanted, false).replacements, ElementsAre(HasSubstr("sgs replaces fgs")));
}

TEST(Settings, FillInIsReplacedWhereItWouldNeedUnifiedMemory) {
  SolverSettings wanted = copied_from_a_cpu_run();
  wanted.preconditioner = Preconditioning::ilu;
  wanted.ilu_fill = 2;

  EXPECT_EQ(adapt(wanted, false).settings.ilu_fill, 2);
  EXPECT_THAT(adapt(wanted, true).replacements, ElementsAre(HasSubstr("ILU(0) replaces ILU(2)")));
}

TEST(Pool, ReusesABlockOnlyAfterItIsReleased) {
  hypre::Pool pool;
  void* first = pool.allocate(100'000);
  EXPECT_NE(pool.allocate(100'000), first);

  pool.release(first);

  EXPECT_NE(pool.allocate(200'000), first);
  EXPECT_EQ(pool.allocate(99'000), first);
}

TEST(Pool, FreesWhatLayIdleBetweenTwoTrims) {
  hypre::Pool pool;
  pool.release(pool.allocate(4096));

  pool.trim();
  EXPECT_EQ(pool.idle_bytes(), 4096);
  pool.trim();
  EXPECT_EQ(pool.idle_bytes(), 0);
}

}  // namespace
}  // namespace flow3d::test
