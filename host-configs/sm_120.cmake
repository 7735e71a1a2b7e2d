# NVIDIA's RTX 50 and RTX PRO Blackwell cards. Needs CUDA 12.8 or later.
# Usage: scripts/test --host-config sm_120
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
set(CMAKE_CUDA_ARCHITECTURES 120 CACHE STRING "")

# Builds Kokkos, Kokkos Kernels and hypre for that architecture.
set(FLOW3D_PINNED_CHAIN cuda CACHE STRING "")
set(FLOW3D_ENABLE_HYPRE ON CACHE BOOL "")
