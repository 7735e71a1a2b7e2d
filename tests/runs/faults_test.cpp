// What can befall a run: signals, a full disk, a rank that fails alone, and too little memory.

#include <unistd.h>

#include <csignal>
#include <random>

#include "core/config.hpp"
#include "doctor/platform.hpp"
#include "runs/campaign.hpp"
#include "runtime/device.hpp"
#include "runtime/gpu.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

namespace fs = std::filesystem;

// A prelude for one rank alone. Debian 13's mpiexec crashes on the standard way, "a : b".
std::string on_rank(int rank, const std::string& commands) {
  return "if [ ${OMPI_COMM_WORLD_RANK:-$PMI_RANK} = " + std::to_string(rank) + " ]; then " +
         commands + " fi;";
}

TEST(Kills, EachOfFiftyResumesToTheUninterruptedRun) {
  const Campaign reference;
  ASSERT_EQ(Job(1, reference.command()).status, 0);
  const nlohmann::json timings = reference.report()["timings_s"];
  const double span = timings["steps"].get<double>() + timings["output"].get<double>();

  std::mt19937 random(1);
  for (int kills = 0, tries = 0; kills < 50 && !HasFailure(); ++tries) {
    ASSERT_LT(tries, 500) << "the runs end before they are killed";
    const Campaign campaign;
    const int ranks = kills % 10 == 9 ? 2 : 1;
    campaign.interrupt(ranks, SIGKILL, span * std::uniform_real_distribution<>()(random));
    if (campaign.report()["status"] != "running") continue;
    ++kills;

    campaign.expect_whole_files();
    const Job rest = campaign.resume(ranks);
    ASSERT_EQ(rest.status, 0) << rest.errors;
    EXPECT_THAT(rest.log, Not(HasSubstr("gap")));
    campaign.expect_same_as(reference);
  }
}

TEST(Faults, ASignalToOneRankLeavesARestartThoughTheDeckAsksForNone) {
  const std::string slow = "-p step 0.2";
  const Campaign reference({50, 0, 1});
  ASSERT_EQ(Job(1, reference.command(slow)).status, 0);

  for (const auto& [ranks, signal] :
       {std::pair{1, SIGTERM}, {2, SIGTERM}, {1, SIGINT}, {1, SIGHUP}}) {
    const Campaign campaign({50, 0, 1});
    expect_one_error(campaign.interrupt(ranks, signal, 0.02, slow), 143, "to go on, add -r");
    EXPECT_EQ(campaign.report()["status"], "stopped");
    EXPECT_FALSE(fs::exists(campaign.scratch / "state.csv"));

    const Job rest(1, campaign.command(slow + R"( -r "$HERE/output/field_restart_.*")"));
    ASSERT_EQ(rest.status, 0) << rest.errors;
    campaign.expect_same_as(reference);
  }
}

// As mpirun does it. The ranks are killed as soon as there is a restart, and that must be before
// they are through with a linear solve that cannot end.
TEST(Faults, ASignalToAllRanksLeavesARestartFromWithinASolve) {
  const Campaign campaign({0, 0, 0});
  const std::string deck = text_of(campaign.scratch / "field.xml");
  const std::size_t at = deck.find("<LinearSolverParameters");
  campaign.scratch.write("field.xml",
                         deck.substr(0, at) +
                             R"(<LinearSolverParameters solverType="gmres" krylovMaxRestart="1"
                       preconditionerType="none" krylovMaxIter="1000000000" krylovTol="1e-12")" +
                             deck.substr(deck.find("/>", at)));
  const fs::path restart = campaign.output / "field_restart_000000000.root";
  const auto end_job = [&](const std::vector<int>& ids) {
    for (const int id : ids) kill(id, SIGTERM);
    for (int waited = 0; waited < 6000 && !fs::exists(restart); ++waited) usleep(10'000);
    for (const int id : ids) kill(id, SIGKILL);
  };

  // On a busy machine, the signal may come before the solve has begun.
  for (const double delay : {0.2, 0.5, 1.0}) {
    fs::remove_all(campaign.output);
    fs::remove(campaign.scratch / "ranks");
    campaign.meddle(2, end_job, delay, "-p cells 100 -p step 60 --solver kokkos");
    if (campaign.report()["status"] != "stopped") break;
  }

  EXPECT_EQ(campaign.report()["status"], "running");
  campaign.scratch.write("field.xml", deck);
  const Job rest(1, campaign.command("-p cells 100 -p step 60 --resume"));
  EXPECT_EQ(rest.status, 0) << rest.errors;
  EXPECT_EQ(campaign.report()["resumed_from"], restart.string());
}

// A limit on the size of files cuts a write short as a full disk does.
TEST(Faults, AFullDiskStopsEachWriterAndSpoilsNoFile) {
  struct Trial {
    Campaign::Periods periods;
    const char* arguments;
    int kilobytes;
    const char* file;
  };
  for (const auto& [periods, arguments, kilobytes, file] : {Trial{{1, 3, 0}, "", 16, "rank_0.vtu"},
                                                            {{0, 3, 0}, "-p cells 30", 16, ".root"},
                                                            {{0, 3, 0}, "-p step 0.2", 16, ".csv"},
                                                            {{0, 3, 1}, "", 200, ".hdf5"}}) {
    if (periods.history > 0 && !config::has_hdf5) continue;
    const Campaign campaign(periods);
    const std::string limit = "ulimit -f " + std::to_string(2 * kilobytes) + ";";
    if (Job(1, campaign.command("--version", limit)).status != 0)
      GTEST_SKIP() << "this MPI cannot start under the limit, which its shared memory exceeds";
    const Job full(1, campaign.command(arguments, limit));

    expect_one_error(full, 4, "cannot write ");
    EXPECT_THAT(full.errors, AllOf(HasSubstr(file), HasSubstr("File too large")));
    EXPECT_EQ(campaign.report()["status"], "machine");
    campaign.expect_whole_files();
    if (*arguments != 0) continue;

    const Campaign reference(periods);
    ASSERT_EQ(Job(1, reference.command()).status + campaign.resume(1).status, 0);
    campaign.expect_same_as(reference);
  }
}

TEST(Faults, AFolderThatCannotBeWrittenIsFoundBeforeTheFirstStep) {
  const Campaign campaign;
  campaign.scratch.write("output", "a file");
  const Job blocked(2, campaign.command());
  fs::remove(campaign.output);
  fs::create_directory_symlink("/proc", campaign.output);  // Not even root can write there.
  const Job refused(2, campaign.command());

  expect_one_error(blocked, 4, "cannot create the folder");
  expect_one_error(refused, 4, "cannot write");
  EXPECT_THAT(blocked.log + refused.log, Not(HasSubstr("time left")));
}

TEST(Faults, AFileThatOneRankCannotWriteStopsAll) {
  const Campaign campaign({1, 0, 0});
  campaign.scratch.write("other/field.xml", text_of(campaign.scratch / "field.xml"));
  campaign.scratch.write("other/output/pressure/000004/grid/Level0/reservoir/rank_2.vtu/in the way",
                         "");
  const Job run(3, campaign.command("", on_rank(2, R"(HERE="$HERE/other";)")));
  expect_one_error(run, 4, "rank_2.vtu: ");
  EXPECT_EQ(selected(campaign.output / "pressure.pvd", "count(//DataSet)"), "4");
}

TEST(Faults, AHistoryThatEndsBeforeTheRestartGetsAWarning) {
  const Campaign campaign;
  ASSERT_EQ(Job(1, campaign.command()).status, 0);
  fs::resize_file(campaign.output / "steps.csv", 500);
  EXPECT_THAT(campaign.resume(1).log, HasSubstr("steps.csv will have a gap"));
}

TEST(Memory, StaysFlatOverTwoThousandSteps) {
  for (const std::string& solver : solvers()) {
    const auto peaks = [&](int steps) {
      const Campaign campaign({20, 100, 10});
      const Job run(1, campaign.command("--no-reuse --solver " + solver + " -p step " +
                                        std::to_string(60.0 / steps)));
      EXPECT_EQ(run.status, 0) << run.errors;
      EXPECT_GE(campaign.report()["steps"], steps);
      return campaign.report()["peak_memory_bytes"].get<std::map<std::string, double>>();
    };
    const auto few = peaks(200);
    const auto many = peaks(2000);

    // That is 500 bytes a step, where one array of the cells has 1280.
    EXPECT_LT(many.at("host") - few.at("host"), 900'000) << solver;
    EXPECT_LE(many.at("device"), 1.05 * few.at("device")) << solver;
  }
}

#if FLOW3D_HAS_CUDA
TEST(FullGpu, IsNamedWithThePhaseAndTheBytes) {
  doctor::this_platform();  // It loads the driver, which Kokkos 4 calls.
  device::start(0, 0);
  for (const std::string& solver : solvers()) {
    std::string errors;
    for (std::size_t left = 200'000'000; errors.find("in setup") == std::string::npos;
         left += 300'000'000) {
      const std::shared_ptr<void> rest = device::allocate("rest", free_gpu_memory() - left);
      const Campaign campaign({0, 0, 0});
      const Job run(
          1, campaign.command("--no-memory-check -p cells 1000 -p step 60 --solver " + solver));

      ASSERT_EQ(run.status, 4) << run.errors;
      expect_one_error(run, 4, "out of GPU memory in ");
      EXPECT_THAT(run.errors, HasSubstr("bytes are free"));
      errors += run.errors;
    }
    EXPECT_THAT(errors, AllOf(HasSubstr("in start-up"), HasSubstr("' needs ")));
  }
  device::stop();
}

std::string on_other_card(const std::string& setting) {
  return R"(env LD_PRELOAD="$FLOW3D_OTHER_CARD" )" + setting + " ";
}

TEST(FullGpu, IsNotAskedToSpillToTheHost) {
  const Campaign campaign({0, 0, 0});
  const auto run_with = [&](double free_bytes, const std::string& flag = "") {
    return Job(1, on_other_card("FLOW3D_TEST_FREE_MB=" + std::to_string(free_bytes / 1e6)) +
                      campaign.command("-p cells 1000 -p step 60 --solver kokkos " + flag));
  };
  ASSERT_EQ(run_with(1e8, "--no-memory-check").status, 0);
  const double peak = campaign.report()["peak_memory_bytes"]["device"];

  expect_one_error(run_with(0.4 * peak), 4, "cells need about");
  expect_one_error(run_with(0.9 * peak), 4, "--no-memory-check");
  EXPECT_EQ(run_with(1.05 * peak + 3e8).status, 0);
}

TEST(Faults, ARefusedLaunchEndsTheRun) {
  const Campaign campaign({0, 0, 0});
  for (const int launch : {8, 13, 21, 34, 55, 89}) {
    const Job run(1, on_other_card("FLOW3D_TEST_REFUSE=" + std::to_string(launch)) +
                         campaign.command("--solver kokkos"));
    expect_one_error(run, 4, "refused to launch a kernel of '");
  }
}
#else
TEST(Memory, ARankThatRunsOutAloneEndsTheJob) {
  const Campaign campaign({0, 0, 0});
  // OpenBLAS, which hypre may link, would use up the limit on its threads' buffers before main.
  const std::string limit = "export OPENBLAS_NUM_THREADS=1; ulimit -d 230000;";
  const Job run(2, campaign.command("-p cells 600", on_rank(1, limit)));
  expect_one_error(run, 4, "out of host memory in ");
}
#endif

}  // namespace
}  // namespace flow3d::test
