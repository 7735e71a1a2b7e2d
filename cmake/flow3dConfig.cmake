# find_package(flow3d) defines the target flow3d::solver and, in a project with Fortran, flow3d::fortran.

include(CMakeFindDependencyMacro)
if(NOT CMAKE_CXX_COMPILER_LOADED)
  enable_language(CXX)
endif()
if(NOT TARGET MPI::MPI_CXX)
  find_dependency(MPI COMPONENTS CXX)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/flow3dTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Fortran.cmake)
flow3d_add_fortran_module(${CMAKE_CURRENT_LIST_DIR}/../../../include/flow3d/solver.f90)
