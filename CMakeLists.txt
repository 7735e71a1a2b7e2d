cmake_minimum_required(VERSION 3.21)
project(flow3d VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A single-phase reservoir flow solver on Kokkos, MPI and hypre")

set(FLOW3D_PINNED_CHAIN "" CACHE STRING
    "Build and use the pinned dependencies for this back end: openmp or cuda. Empty: find them")
option(FLOW3D_VENDOR_KERNELS "The pinned Kokkos Kernels calls cuBLAS and cuSPARSE" OFF)
option(FLOW3D_ENABLE_HYPRE "Offer hypre's solvers" ON)
option(FLOW3D_ENABLE_HDF5 "Write TimeHistory outputs" ON)
option(FLOW3D_ENABLE_VTK "Read VTKMesh and VTKWell with VTK, and partition with METIS" OFF)
option(FLOW3D_AUDIT "Check that the dependencies suit each other and the architecture" ON)
option(FLOW3D_DOCTOR_ONLY "Build only flow3d-doctor, which needs no Kokkos, MPI or CUDA" OFF)
option(FLOW3D_BUILD_PROGRAMS "Build the programs too, and not only the solver library"
       ${PROJECT_IS_TOP_LEVEL})
option(FLOW3D_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FLOW3D_WARNINGS_AS_ERRORS "Stop at a compiler warning" $ENV{FLOW3D_WARNINGS_AS_ERRORS})
set(FLOW3D_REFERENCE_DIR "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH
    "Other people's decks and data; the tests that read them are skipped without it")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# A project that takes flow3d in, and names no build type, still wants it fast.
add_compile_options("$<$<CONFIG:>:-O3;-DNDEBUG>")
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
add_compile_options(-Wall -Wextra -Wshadow)

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_path(ELF_INCLUDE_DIR gelf.h PATH_SUFFIXES libelf REQUIRED)
find_library(ELF_LIBRARY elf REQUIRED)
if(FLOW3D_DOCTOR_ONLY OR NOT FLOW3D_BUILD_PROGRAMS)
  set(FLOW3D_BUILD_TESTS OFF)
endif()
if(NOT FLOW3D_DOCTOR_ONLY)
  include(cmake/Dependencies.cmake)
endif()
include(cmake/Package.cmake)
if(FLOW3D_WARNINGS_AS_ERRORS)
  # nvcc has a -Werror of its own, with other arguments.
  add_compile_options($<$<NOT:$<BOOL:$<TARGET_PROPERTY:RULE_LAUNCH_COMPILE>>>:-Werror>)
endif()

add_subdirectory(src)
if(FLOW3D_BUILD_PROGRAMS)
  add_subdirectory(apps)
endif()
if(FLOW3D_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# So that `apps/flow3d -i inputs/...` works in the build folder.
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/inputs ${PROJECT_BINARY_DIR}/inputs SYMBOLIC)
endif()
flow3d_install_libraries()
