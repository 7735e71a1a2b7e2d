# OpenMP threads within each rank, on the pinned Kokkos, Kokkos Kernels and hypre.
# Usage: scripts/test --host-config openmp
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
set(FLOW3D_PINNED_CHAIN openmp CACHE STRING "")
set(FLOW3D_ENABLE_HYPRE ON CACHE BOOL "")
