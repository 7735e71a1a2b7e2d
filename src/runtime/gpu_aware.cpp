#include "runtime/gpu_aware.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdint>
#include <cstdlib>

#include "runtime/collective.hpp"

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace flow3d {
namespace {

bool is_loaded(const char* library) {
  void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
  return handle != nullptr && dlclose(handle) == 0;
}

MpiClaims ask_mpi() {
  MpiClaims claims;
#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
  claims.query = MPIX_Query_cuda_support();
#endif
#ifdef OMPI_MAJOR_VERSION
  claims.query_is_constant = OMPI_MAJOR_VERSION < 5;
#endif
  if (claims.query == 1 && claims.query_is_constant) {
    claims.switched_on = mpi_switch("opal_cuda_support");
    claims.ucx_lacks_cuda = is_loaded("libucp.so.0") && !is_loaded("libuct_cuda.so.0");
  }
  return claims;
}

}  // namespace

std::optional<bool> mpi_switch(const char* name) {
  int provided = 0;
  if (MPI_T_init_thread(MPI_THREAD_FUNNELED, &provided) != MPI_SUCCESS) return std::nullopt;
  std::optional<bool> is_on;
  int index = 0;
  int count = 0;
  MPI_T_cvar_handle handle{};
  if (MPI_T_cvar_get_index(name, &index) == MPI_SUCCESS &&
      MPI_T_cvar_handle_alloc(index, nullptr, &handle, &count) == MPI_SUCCESS) {
    std::uint64_t value = 0;  // Wide enough for a bool and for an int.
    if (count == 1 && MPI_T_cvar_read(handle, &value) == MPI_SUCCESS) is_on = value != 0;
    MPI_T_cvar_handle_free(&handle);
  }
  MPI_T_finalize();
  return is_on;
}

GpuAwareness judge_gpu_awareness(const MpiClaims& claims) {
  if (!claims.query) return {false, "this MPI has no MPIX_Query_cuda_support()"};
  const std::string answer = fmt::format("MPIX_Query_cuda_support() is {}", *claims.query);
  if (*claims.query != 1 || !claims.query_is_constant) return {*claims.query == 1, answer};
  if (!claims.switched_on.value_or(false)) return {false, "Open MPI's opal_cuda_support is not on"};
  if (claims.ucx_lacks_cuda) return {false, "Open MPI's UCX has no CUDA module"};
  return {true, answer + ", and opal_cuda_support is on"};
}

GpuAwareness choose_halo_path(MPI_Comm comm) {
  GpuAwareness found{false, "FLOW3D_HALOS_THROUGH_HOST is set"};
  if (std::getenv("FLOW3D_HALOS_THROUGH_HOST") == nullptr) found = judge_gpu_awareness(ask_mpi());
  const bool everywhere = global_min(comm, found.confirmed ? 1 : 0) == 1;
  if (found.confirmed && !everywhere) found = {false, "not every rank's MPI is GPU-aware"};
  return found;
}

}  // namespace flow3d
