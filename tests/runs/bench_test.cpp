// flow3d-bench reports verified results. How fast they came is no matter for a test.

#include <set>

#include "core/config.hpp"
#include "runs/launch.hpp"
#include "support/errors.hpp"

namespace flow3d::test {
namespace {

TEST(Bench, ReportsEachSolverAndKernel) {
  const Job job(config::has_gpu ? 1 : 2,
                R"("$FLOW3D_BENCH" poisson-12 --runs 1 --json "$FOLDER/results.json")");

  ASSERT_EQ(job.status, 0) << job.errors;
  const auto json = nlohmann::json::parse(text_of(job.folder / "results.json"));
  std::set<std::string> solvers;
  for (const auto& result : json["results"]) {
    solvers.insert(result["solver"].get<std::string>());
    EXPECT_LE(result["residual"], 1e-8);
    EXPECT_GT(result["iterations"], 0);
    EXPECT_TRUE(result["solve_s"].is_number());
  }
  EXPECT_EQ(solvers.size(), config::has_hypre ? 3 : 1);
  EXPECT_EQ(json["kernels"].size(), (config::has_hypre ? 4 : 3) + (config::has_gpu ? 2 : 0));
}

// An iteration has five products on the finest level, each with one face in single precision.
TEST(Bench, CountsTheMessagesOfASolve) {
  const Job job(
      2,
      R"("$FLOW3D_BENCH" poisson-20 --runs 1 --no-kernels --hypre off --json "$FOLDER/results.json")");

  ASSERT_EQ(job.status, 0) << job.errors;
  const auto result = nlohmann::json::parse(text_of(job.folder / "results.json"))["results"][0];
  const int iterations = result["iterations"];
  const nlohmann::json faces{{"bytes", 4 * 20 * 20}, {"messages", 1}, {"count", 5 * iterations}};
  EXPECT_THAT(result["exchanges"].dump(), HasSubstr(faces.dump()));
  EXPECT_GE(result["reductions"], 2 * iterations);
  EXPECT_LE(result["reductions"], 4 * iterations);
}

TEST(Bench, TakesAUsersMatrixWithTheRightSideBesideIt) {
  const Scratch files;
  files.write("own_b.mtx", "%%MatrixMarket matrix array real general\n2 1\n1\n2\n");
  setenv("MATRIX",
         files.write("own_A.mtx", "%%MatrixMarket matrix array real general\n2 2\n-3\n1\n2\n-4\n")
             .c_str(),
         1);

  const Job job(2, R"("$FLOW3D_BENCH" "$MATRIX" --runs 1 --json "$FOLDER/results.json")" +
                       std::string(config::has_hypre ? " --hypre default" : ""));

  ASSERT_EQ(job.status, 0) << job.errors;
  EXPECT_THAT(job.log, AllOf(HasSubstr("own_b.mtx"), HasSubstr("not symmetric")));
  const auto results = nlohmann::json::parse(text_of(job.folder / "results.json"))["results"];
  EXPECT_EQ(results.size(), config::has_hypre ? 2 : 1);
  for (const auto& result : results) EXPECT_LE(result["residual"], 1e-8);
}

TEST(Bench, RefusesWhatItCannotRunBeforeAnyWork) {
  const Job job(2, R"("$FLOW3D_BENCH" poisson-8 spe10)");

  EXPECT_EQ(job.status, 2);
  EXPECT_THAT(job.errors, HasSubstr("--spe10"));
  EXPECT_THAT(job.log, testing::Not(HasSubstr("poisson-8")));
}

}  // namespace
}  // namespace flow3d::test
