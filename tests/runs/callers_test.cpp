// The programs of tests/library/callers.cpp.

#include "core/config.hpp"
#include "runs/launch.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

TEST(Callers, EachEndsCleanlyAndSilently) {
  std::vector<std::string> names{"start-nothing", "finalise-mpi-early", "own-kokkos"};
  if (config::has_hypre) names.emplace_back("own-hypre");
  // The caller's Kokkos would print advice, and Open MPI 5 warns of interfaces that it cannot pair.
  setenv("OMP_PROC_BIND", "false", 1);
  setenv("OMPI_MCA_btl_tcp_if_include", "lo", 1);

  for (const std::string& name : names) {
    const Job job(name == "own-kokkos" ? 1 : 2, R"("$FLOW3D_CALLERS" )" + name);

    EXPECT_EQ(job.status, 0) << name;
    EXPECT_EQ(job.log + job.errors, "") << name;
  }
}

TEST(Callers, ARankThatFailsIsNotHeldBackForTheOthers) {
  const Job job(2, R"("$FLOW3D_CALLERS" throw-on-one-rank)");

  EXPECT_EQ(job.status, 7);
  EXPECT_THAT(job.errors, HasSubstr("rank 1 gives up"));
}

}  // namespace
}  // namespace flow3d::test
