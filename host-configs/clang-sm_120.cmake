# NVIDIA's RTX 50 and RTX PRO Blackwell cards, with Clang as the CUDA compiler.
# Usage: scripts/test --host-config clang-sm_120
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
set(CMAKE_CUDA_ARCHITECTURES 120 CACHE STRING "")

# The first on PATH. It compiles Kokkos and flow3d's kernels; nvcc compiles hypre.
set(CMAKE_CUDA_COMPILER clang++ CACHE STRING "")

# Builds Kokkos, Kokkos Kernels and hypre for that architecture.
set(FLOW3D_PINNED_CHAIN cuda CACHE STRING "")
set(FLOW3D_ENABLE_HYPRE ON CACHE BOOL "")
