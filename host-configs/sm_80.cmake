# NVIDIA A100. Also runs natively on the other Ampere and Ada cards, and on later ones by JIT.
# Usage: scripts/test --host-config sm_80
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
set(CMAKE_CUDA_ARCHITECTURES 80 CACHE STRING "")

# Builds Kokkos, Kokkos Kernels and hypre for that architecture.
set(FLOW3D_PINNED_CHAIN cuda CACHE STRING "")
set(FLOW3D_ENABLE_HYPRE ON CACHE BOOL "")
