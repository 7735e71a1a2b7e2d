# NVIDIA H100 and H200.
# Usage: scripts/test --host-config sm_90
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "")

# Builds Kokkos, Kokkos Kernels and hypre for that architecture.
set(FLOW3D_PINNED_CHAIN cuda CACHE STRING "")
set(FLOW3D_ENABLE_HYPRE ON CACHE BOOL "")
