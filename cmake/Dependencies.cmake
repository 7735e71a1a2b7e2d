# Finds the dependencies, however they were installed, and defines flow3d::kokkos and flow3d::hypre.

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS C CXX)
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)

if(FLOW3D_PINNED_CHAIN)
  include(${CMAKE_CURRENT_LIST_DIR}/PinnedChain.cmake)
endif()

# Kokkos Kernels' own search for Kokkos would send every file that depends on it through nvcc.
set(Kokkos_LAUNCH_COMPILER OFF)
find_package(KokkosKernels REQUIRED)
add_library(flow3d::kokkos INTERFACE IMPORTED)
if(TARGET Kokkos::kokkoskernels)
  target_link_libraries(flow3d::kokkos INTERFACE Kokkos::kokkoskernels Kokkos::kokkos)
  set(FLOW3D_KOKKOS_KERNELS_VERSION ${KokkosKernels_VERSION})
else()
  # Debian's, from Trilinos. Its target Kokkos::kokkos names a folder that does not exist.
  target_link_libraries(flow3d::kokkos INTERFACE trilinos_kokkoskernels)
  target_include_directories(flow3d::kokkos INTERFACE ${KokkosKernels_INCLUDE_DIRS})
  set(FLOW3D_KOKKOS_KERNELS_VERSION "from Trilinos")
endif()

if("CUDA" IN_LIST Kokkos_DEVICES)
  find_package(CUDAToolkit REQUIRED)
  set(FLOW3D_HAS_CUDA ON)
  set(FLOW3D_GPU_TARGETS ${CMAKE_CUDA_ARCHITECTURES})
endif()

if(FLOW3D_ENABLE_HYPRE)
  set(FLOW3D_HAS_HYPRE ON)
  add_library(flow3d::hypre INTERFACE IMPORTED)
  find_package(HYPRE CONFIG QUIET)
  if(HYPRE_FOUND)
    target_link_libraries(flow3d::hypre INTERFACE HYPRE::HYPRE)
  else()
    # A hypre built by its configure script has no CMake package.
    find_path(HYPRE_INCLUDE_DIR HYPRE.h HINTS ${HYPRE_ROOT}/include PATH_SUFFIXES hypre REQUIRED)
    find_library(HYPRE_LIBRARY HYPRE HINTS ${HYPRE_ROOT}/lib REQUIRED)
    target_include_directories(flow3d::hypre INTERFACE ${HYPRE_INCLUDE_DIR})
    target_link_libraries(flow3d::hypre INTERFACE ${HYPRE_LIBRARY})
  endif()
endif()
