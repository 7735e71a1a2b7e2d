#pragma once

// Everything that Kokkos and Kokkos Kernels 3.4 spell differently from today's releases.

#include <Kokkos_Core.hpp>

#if __has_include(<KokkosSparse_Utils.hpp>)
#define FLOW3D_SPARSE_UTILITIES_HEADER <KokkosSparse_Utils.hpp>
#define FLOW3D_SPARSE_UTILITIES KokkosSparse::Impl
#else
#define FLOW3D_SPARSE_UTILITIES_HEADER <KokkosKernels_SparseUtils.hpp>
#define FLOW3D_SPARSE_UTILITIES KokkosKernels::Impl
#endif

namespace flow3d::compat {

inline void initialize(int gpu) {
#if KOKKOS_VERSION >= 30700
  Kokkos::initialize(
      Kokkos::InitializationSettings().set_device_id(gpu).set_disable_warnings(true));
#else
  Kokkos::InitArguments arguments;
  arguments.device_id = gpu;
  arguments.disable_warnings = true;
  Kokkos::initialize(arguments);
#endif
}

inline bool is_finalized() {
#if KOKKOS_VERSION >= 30700
  return Kokkos::is_finalized();
#else
  return false;  // It can start again.
#endif
}

}  // namespace flow3d::compat
