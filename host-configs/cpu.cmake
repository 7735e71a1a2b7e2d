# One CPU thread for each rank, on the distribution's Kokkos, Kokkos Kernels and hypre.
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
set(FLOW3D_ENABLE_HYPRE ON CACHE BOOL "")
