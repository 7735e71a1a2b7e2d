# For a card without a host-config: copy this to NAME.cmake, and run scripts/test --host-config NAME
set(CMAKE_BUILD_TYPE Release CACHE STRING "")

# The card's compute capability without its dot, as flow3d-doctor prints it. Every library gets its
# machine code and its PTX; with -real after it only the first, and with -virtual only the second.
set(CMAKE_CUDA_ARCHITECTURES 100 CACHE STRING "")

# "cuda" builds the dependencies. For your own, give "", and set Kokkos_ROOT, KokkosKernels_ROOT
# and HYPRE_ROOT. hypre is by far the longest part of the build, and OFF leaves it out.
set(FLOW3D_PINNED_CHAIN cuda CACHE STRING "")
set(FLOW3D_ENABLE_HYPRE ON CACHE BOOL "")

# set(CMAKE_CUDA_COMPILER clang++ CACHE STRING "")  # Clang, or another nvcc than the one on PATH
# set(FLOW3D_VENDOR_KERNELS ON CACHE BOOL "")       # Kokkos Kernels calls cuBLAS and cuSPARSE
