# Finds MPI, Kokkos, Kokkos Kernels and hypre, however they were installed, and defines
# flow3d::kokkos and flow3d::hypre.

if(FLOW3D_PINNED_CHAIN STREQUAL "cuda" OR NOT "${CMAKE_CUDA_ARCHITECTURES}" STREQUAL "")
  set(FLOW3D_HAS_CUDA ON)
  include(${CMAKE_CURRENT_LIST_DIR}/Cuda.cmake)
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS C CXX)
find_package(Threads REQUIRED)

if(FLOW3D_BUILD_PROGRAMS)
  find_package(pugixml REQUIRED)
  find_package(LibLZMA REQUIRED)
  find_package(ZLIB 1.2.9 REQUIRED)
  if(FLOW3D_ENABLE_HDF5)
    find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
  endif()
  if(FLOW3D_ENABLE_VTK)
    find_package(VTK 9 REQUIRED COMPONENTS CommonCore CommonDataModel IOLegacy IOXML)
    find_path(METIS_INCLUDE_DIR metis.h REQUIRED)
    find_library(METIS_LIBRARY metis REQUIRED)
  endif()

  # Not every distribution's muParser has a CMake package.
  find_path(MUPARSER_INCLUDE_DIR muParser.h REQUIRED)
  find_library(MUPARSER_LIBRARY muparser REQUIRED)
  add_library(flow3d::muparser INTERFACE IMPORTED)
  target_include_directories(flow3d::muparser INTERFACE ${MUPARSER_INCLUDE_DIR})
  target_link_libraries(flow3d::muparser INTERFACE ${MUPARSER_LIBRARY})
endif()

if(FLOW3D_PINNED_CHAIN)
  include(${CMAKE_CURRENT_LIST_DIR}/PinnedChain.cmake)
elseif(FLOW3D_VENDOR_KERNELS)
  message(FATAL_ERROR "FLOW3D_VENDOR_KERNELS is for the pinned chain. Your own Kokkos Kernels calls "
                      "cuBLAS and cuSPARSE if it was built to.")
endif()

# These were found under the Kokkos of an earlier configuration, which may have been another.
unset(Kokkos_COMPILE_LAUNCHER CACHE)
unset(Kokkos_NVCC_WRAPPER CACHE)
# Kokkos Kernels' own search for Kokkos would send every file that depends on it through nvcc.
set(Kokkos_LAUNCH_COMPILER OFF)
find_package(KokkosKernels REQUIRED)
add_library(flow3d::kokkos INTERFACE IMPORTED)
if(TARGET Kokkos::kokkoskernels)
  target_link_libraries(flow3d::kokkos INTERFACE Kokkos::kokkoskernels Kokkos::kokkos)
  set(FLOW3D_KOKKOS_KERNELS_VERSION ${KokkosKernels_VERSION})
  get_target_property(FLOW3D_KOKKOS_TYPE Kokkos::kokkoscore TYPE)
else()
  # Debian's, from Trilinos. Its target Kokkos::kokkos names a folder that does not exist.
  target_link_libraries(flow3d::kokkos INTERFACE trilinos_kokkoskernels)
  target_include_directories(flow3d::kokkos INTERFACE ${KokkosKernels_INCLUDE_DIRS})
  set(FLOW3D_KOKKOS_KERNELS_VERSION "from Trilinos")
  get_target_property(FLOW3D_KOKKOS_TYPE trilinos_kokkoskernels TYPE)
endif()

if(FLOW3D_ENABLE_HYPRE)
  set(FLOW3D_HAS_HYPRE ON)
  add_library(flow3d::hypre INTERFACE IMPORTED)
  list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR}/hypre)
  find_package(HYPRE CONFIG QUIET)
  if(HYPRE_FOUND)
    target_link_libraries(flow3d::hypre INTERFACE HYPRE::HYPRE)
    get_target_property(HYPRE_LIBRARY HYPRE::HYPRE LOCATION)
    get_target_property(HYPRE_INCLUDE_DIR HYPRE::HYPRE INTERFACE_INCLUDE_DIRECTORIES)
  else()
    # A hypre built by its configure script has no CMake package.
    find_path(HYPRE_INCLUDE_DIR HYPRE.h HINTS ${HYPRE_ROOT}/include PATH_SUFFIXES hypre REQUIRED)
    find_library(HYPRE_LIBRARY HYPRE HINTS ${HYPRE_ROOT}/lib ${HYPRE_ROOT}/lib64 REQUIRED)
    target_include_directories(flow3d::hypre INTERFACE ${HYPRE_INCLUDE_DIR})
    target_link_libraries(flow3d::hypre INTERFACE ${HYPRE_LIBRARY})
  endif()
  if(HYPRE_LIBRARY MATCHES "\\.a$")
    # An archive does not say what it needs, and hypre's package not all of it.
    find_package(OpenMP QUIET COMPONENTS CXX)
    target_link_libraries(flow3d::hypre INTERFACE ${OpenMP_CXX_LIBRARIES})
    if(FLOW3D_HAS_CUDA)
      target_link_libraries(flow3d::hypre INTERFACE CUDA::cusparse CUDA::curand CUDA::cublas
                            CUDA::cusolver CUDA::cudart)
    endif()
  endif()
endif()

if(FLOW3D_AUDIT)
  include(${CMAKE_CURRENT_LIST_DIR}/Audit.cmake)
endif()
