cmake_minimum_required(VERSION 3.21)
project(flow3d_examples LANGUAGES C CXX)
include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
endif()

# An installed flow3d, or else one that is built here from -DFLOW3D_URL=...
if(FLOW3D_URL)
  include(FetchContent)
  set(FLOW3D_TAG main CACHE STRING "A branch, a tag or a commit")
  FetchContent_Declare(flow3d GIT_REPOSITORY ${FLOW3D_URL} GIT_TAG ${FLOW3D_TAG})
  FetchContent_MakeAvailable(flow3d)
else()
  find_package(flow3d REQUIRED)
endif()

add_executable(poisson poisson.cpp)
target_link_libraries(poisson PRIVATE flow3d::solver)

add_executable(poisson_c poisson.c)
target_link_libraries(poisson_c PRIVATE flow3d::solver)

if(CMAKE_Fortran_COMPILER)
  add_executable(poisson_fortran poisson.f90)
  target_link_libraries(poisson_fortran PRIVATE flow3d::fortran)
endif()

# This one calls cudaMalloc, but needs no nvcc either.
find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
  add_executable(device_arrays device_arrays.cpp)
  target_link_libraries(device_arrays PRIVATE flow3d::solver CUDA::cudart)
endif()
