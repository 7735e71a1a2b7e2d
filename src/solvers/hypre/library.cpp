#include "solvers/hypre/library.hpp"

#include <HYPRE_utilities.h>
#include <_hypre_utilities.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <optional>
#include <type_traits>

#include "core/config.hpp"
#include "core/error.hpp"
#include "runtime/collective.hpp"
#include "runtime/device.hpp"
#include "runtime/runtime.hpp"
#include "solvers/hypre/compare.hpp"
#include "solvers/hypre/pool.hpp"

#if FLOW3D_HAS_CUDA != defined(HYPRE_USING_CUDA)
#error "Kokkos and hypre must both be built with CUDA, or both without"
#endif
static_assert(std::is_same_v<HYPRE_Complex, double>, "flow3d needs hypre in double precision");

#if HYPRE_RELEASE_NUMBER < 22900
extern "C" hypre_Handle* _hypre_handle;  // NOLINT(bugprone-reserved-identifier): it is hypre's
#endif

namespace flow3d::hypre {
namespace {

std::optional<Pool> pool;  ///< Exists if hypre was started here.
bool has_been_used = false;

bool is_running() {
#if HYPRE_RELEASE_NUMBER >= 22900
  return HYPRE_Initialized() != 0;
#else
  return _hypre_handle != nullptr;
#endif
}

/// The dynamic loader may find a different hypre from the one that flow3d was built against.
void refuse_if(const std::string& mismatch) {
  if (mismatch.empty()) return;
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&HYPRE_VersionNumber), &library);
  throw Error(ExitStatus::machine,
              fmt::format("hypre ({}) does not match the headers that flow3d was built with: {}",
                          library.dli_fname, mismatch));
}

/// A hypre with GPU support starts out on the device.
std::string compare_gpu_support() {
  HYPRE_ExecutionPolicy policy = HYPRE_EXEC_HOST;
  HYPRE_GetExecutionPolicy(&policy);
  if ((policy == HYPRE_EXEC_DEVICE) == config::has_gpu) return "";
  return fmt::format("{} GPU support. Use one installation for both",
                     config::has_gpu ? "only they have" : "only it has");
}

#if FLOW3D_HAS_CUDA
void use_gpu() {
#ifdef HYPRE_USING_UNIFIED_MEMORY
  if (!machine().card.concurrent_managed_access) {
    throw Error(ExitStatus::machine,
                "hypre is built with unified memory, which needs concurrent managed access, and "
                "this GPU lacks that here, as on WSL2. Rebuild hypre with "
                "-DHYPRE_ENABLE_UNIFIED_MEMORY=OFF, or use --solver kokkos");
  }
#endif
  hypre_SetUserDeviceMalloc(
      [](void** memory, std::size_t bytes) { *memory = pool->allocate(bytes); });
  hypre_SetUserDeviceMfree([](void* memory) { pool->release(memory); });
  HYPRE_SetMemoryLocation(HYPRE_MEMORY_DEVICE);
  HYPRE_SetExecutionPolicy(HYPRE_EXEC_DEVICE);
  HYPRE_SetSpGemmUseVendor(0);
  HYPRE_SetUseGpuRand(1);
#if HYPRE_RELEASE_NUMBER >= 23100
  HYPRE_SetGpuAwareMPI(machine().gpu_aware_mpi.confirmed ? 1 : 0);
  HYPRE_DeviceInitialize();
#endif
}
#endif

int take_error_flag(MPI_Comm comm) {
  device::fence();
  device::check_launches("hypre");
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
  if (!has_been_used) refuse_if(compare_with_headers());
  has_been_used = true;
  if (is_running()) return;
  if (!pool) pool.emplace();
#if HYPRE_RELEASE_NUMBER >= 22900
  HYPRE_Initialize();
#else
  HYPRE_Init();
#endif
  at_shutdown([] {
    if (is_running()) HYPRE_Finalize();
    pool.reset();
  });
  refuse_if(compare_gpu_support());
#if FLOW3D_HAS_CUDA
  use_gpu();
#endif
}

ScopedState::ScopedState() {
  // The application may have finalised hypre while a solver still exists.
  if (has_been_used) start();
  if (!is_running()) return;
  HYPRE_MemoryLocation memory{};
  HYPRE_ExecutionPolicy policy{};
  HYPRE_GetMemoryLocation(&memory);
  HYPRE_GetExecutionPolicy(&policy);
  restore_ = [memory, policy, errors = HYPRE_GetError()] {
    HYPRE_SetMemoryLocation(memory);
    HYPRE_SetExecutionPolicy(policy);
    hypre_error_flag = errors;
  };
  HYPRE_ClearAllErrors();
  if (config::has_gpu) {
    HYPRE_SetMemoryLocation(HYPRE_MEMORY_DEVICE);
    HYPRE_SetExecutionPolicy(HYPRE_EXEC_DEVICE);
  }
}

ScopedState::~ScopedState() {
  if (restore_) restore_();
}

std::string version() {
  return fmt::format("{} ({}-bit local and {}-bit global indices, double precision)",
                     HYPRE_RELEASE_VERSION, 8 * sizeof(HYPRE_Int), 8 * sizeof(HYPRE_BigInt));
}

void check_headroom(MPI_Comm comm, std::size_t entries) {
  constexpr double limit = static_cast<double>(std::numeric_limits<HYPRE_Int>::max()) / 4;
  const auto own = static_cast<double>(entries);
  const double most = global_max(comm, own);
  if (most <= limit) return;
  throw bad_input(fmt::format(
      "a rank has {:.0f} matrix entries, and BoomerAMG's 32-bit counts leave room for {:.0f}; use "
      "at least {} ranks, or the kokkos solver",
      most, limit, std::ceil(global_sum(comm, own) / limit)));
}

void trim_pool() {
  if (pool) pool->trim();
}

bool failed(MPI_Comm comm) { return take_error_flag(comm) != 0; }

void check(MPI_Comm comm, const std::string& task) {
  if (const int flag = take_error_flag(comm); flag != 0) {
    throw Error(ExitStatus::bug, fmt::format("hypre failed to {}, with error flag {}", task, flag));
  }
}

}  // namespace flow3d::hypre
