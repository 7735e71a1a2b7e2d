# find_package(flow3d) defines the target flow3d::solver.

include(CMakeFindDependencyMacro)
if(NOT TARGET MPI::MPI_CXX)
  find_dependency(MPI COMPONENTS CXX)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/flow3dTargets.cmake)
