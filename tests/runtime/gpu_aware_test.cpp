#include "runtime/gpu_aware.hpp"

#include <gmock/gmock.h>

namespace flow3d::test {
namespace {

TEST(GpuAware, AnAnswerAtRunTimeIsTrusted) {
  EXPECT_TRUE(judge_gpu_awareness({1, false, {}, false}).confirmed);
  EXPECT_FALSE(judge_gpu_awareness({0, false, {}, false}).confirmed);
  EXPECT_FALSE(judge_gpu_awareness({}).confirmed);
}

TEST(GpuAware, AConstantAnswerIsNotEnough) {
  EXPECT_TRUE(judge_gpu_awareness({1, true, true, false}).confirmed);
  EXPECT_FALSE(judge_gpu_awareness({1, true, false, false}).confirmed);
  EXPECT_FALSE(judge_gpu_awareness({1, true, {}, false}).confirmed);
  EXPECT_FALSE(judge_gpu_awareness({1, true, true, true}).confirmed);
  EXPECT_THAT(judge_gpu_awareness({1, true, false, false}).evidence,
              testing::HasSubstr("opal_cuda_support"));
}

TEST(GpuAware, SwitchesAreReadFromTheRunningMpi) {
  EXPECT_EQ(mpi_switch("no_such_switch"), std::nullopt);
#if defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION < 5
  EXPECT_EQ(mpi_switch("mpi_param_check"), true);
  EXPECT_EQ(mpi_switch("mpi_show_handle_leaks"), false);
  if (mpi_switch("opal_cuda_support") != true) {
    EXPECT_FALSE(choose_halo_path(MPI_COMM_WORLD).confirmed);
  }
#endif
}

}  // namespace
}  // namespace flow3d::test
