#include "solvers/hypre/library.hpp"

#include <HYPRE_utilities.h>
#include <_hypre_utilities.h>
#include <fmt/core.h>

#include <optional>
#include <type_traits>

#include "core/config.hpp"
#include "core/error.hpp"
#include "runtime/collective.hpp"
#include "runtime/device.hpp"
#include "runtime/runtime.hpp"
#include "solvers/hypre/pool.hpp"

#if FLOW3D_HAS_CUDA != defined(HYPRE_USING_CUDA)
#error "Kokkos and hypre must both be built with CUDA, or both without"
#endif
static_assert(std::is_same_v<HYPRE_Complex, double>, "flow3d needs hypre in double precision");

namespace flow3d::hypre {
namespace {

std::optional<Pool> pool;  ///< Exists while hypre is running.

#if FLOW3D_HAS_CUDA
void use_gpu() {
  hypre_SetUserDeviceMalloc(
      [](void** memory, std::size_t bytes) { *memory = pool->allocate(bytes); });
  hypre_SetUserDeviceMfree([](void* memory) { pool->release(memory); });
  HYPRE_SetMemoryLocation(HYPRE_MEMORY_DEVICE);
  HYPRE_SetExecutionPolicy(HYPRE_EXEC_DEVICE);
  HYPRE_SetSpGemmUseVendor(0);
  HYPRE_SetUseGpuRand(1);
#if HYPRE_RELEASE_NUMBER >= 23200
  HYPRE_SetGpuAwareMPI(machine().gpu_aware_mpi.confirmed ? 1 : 0);
  HYPRE_DeviceInitialize();
#endif
}
#endif

int take_error_flag(MPI_Comm comm) {
  device::fence();
  const int flag = static_cast<int>(HYPRE_GetError()) & ~HYPRE_ERROR_CONV;
  HYPRE_ClearAllErrors();
  const int anywhere = all_reduce(comm, flag, MPI_BOR);
  if ((anywhere & HYPRE_ERROR_MEMORY) != 0) {
    throw Error(ExitStatus::machine, "hypre is out of memory; spread the problem over more memory");
  }
  return anywhere;
}

}  // namespace

void start() {
  if (pool) return;
  pool.emplace();
#if HYPRE_RELEASE_NUMBER >= 22900
  HYPRE_Initialize();
#else
  HYPRE_Init();
#endif
#if FLOW3D_HAS_CUDA
  use_gpu();
#endif
  at_shutdown([] {
    HYPRE_Finalize();
    pool.reset();
  });
}

std::string version() {
  return fmt::format("{} ({}-bit indices)", HYPRE_RELEASE_VERSION, 8 * sizeof(HYPRE_BigInt));
}

void trim_pool() { pool->trim(); }

bool failed(MPI_Comm comm) { return take_error_flag(comm) != 0; }

void check(MPI_Comm comm, const std::string& task) {
  if (const int flag = take_error_flag(comm); flag != 0) {
    throw Error(ExitStatus::bug, fmt::format("hypre failed to {}, with error flag {}", task, flag));
  }
}

}  // namespace flow3d::hypre
