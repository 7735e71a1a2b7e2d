// Runs the chosen suites on every rank. A failure on any rank fails the run.

#include <gtest/gtest.h>

#include <iostream>

#include "core/log.hpp"
#include "runtime/collective.hpp"
#include "runtime/program.hpp"
#include "runtime/runtime.hpp"

namespace {

struct FailuresOnly : testing::EmptyTestEventListener {
  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (result.failed()) std::cout << "rank " << flow3d::rank_of(MPI_COMM_WORLD) << ": " << result;
  }
};

}  // namespace

int main(int argc, char** argv) {
  using namespace flow3d;
  testing::InitGoogleTest(&argc, argv);
  int failed = 0;
  const auto run = [&] {
    if (rank_of(MPI_COMM_WORLD) != 0) {
      testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
      delete listeners.Release(listeners.default_result_printer());
      listeners.Append(new FailuresOnly);
    }
    const Runtime runtime;
    for (const std::string& warning : machine().self_check.warnings) warn("{}", warning);
    enable_log(false);
    failed = global_max(MPI_COMM_WORLD, RUN_ALL_TESTS());
    if (testing::UnitTest::GetInstance()->test_to_run_count() == 0) failed = 1;
  };
  const int status = run_program(run, [](const Error& /*error*/) {});
  return status != 0 ? status : failed;
}
