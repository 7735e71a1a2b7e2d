# flow3d::solver, the library that others link. It is shared, so that Kokkos' compiler and options
# stop here, and the caller's sources need nothing but MPI.

add_library(flow3d_interface OBJECT library/arguments.cpp library/c_interface.cpp
            library/lifetime.cpp library/memory.cpp library/solver.cpp)
target_link_libraries(flow3d_interface PRIVATE flow3d_headers)
if(SKBUILD)
  if(FLOW3D_HAS_CUDA)
    flow3d_use_device_compiler(flow3d_solver_kernels flow3d_solver_kernels)
  endif()
  return()
endif()

add_library(flow3d_solver SHARED)
add_library(flow3d::solver ALIAS flow3d_solver)
# Releases keep the source interface, but may add to its structs.
set_target_properties(flow3d_solver PROPERTIES EXPORT_NAME solver SOVERSION ${PROJECT_VERSION})
target_compile_features(flow3d_solver INTERFACE cxx_std_17)
target_include_directories(flow3d_solver INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                   $<INSTALL_INTERFACE:include>)
target_link_libraries(flow3d_solver PUBLIC MPI::MPI_CXX PRIVATE flow3d_interface ${solver_layers})

# A shared Kokkos has variables that are defined in its headers, and must stay one with ours.
if(FLOW3D_KOKKOS_TYPE STREQUAL "SHARED_LIBRARY")
  set(shared_with_kokkos "*6Kokkos*; *5desul*;")
endif()
configure_file(library/exports.map.in exports.map @ONLY)
set(exports ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
set_property(TARGET flow3d_solver PROPERTY LINK_DEPENDS ${exports})
# It is never unloaded, since MPI and `exit` call back into it.
target_link_options(flow3d_solver PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
if(FLOW3D_HAS_CUDA)
  flow3d_use_device_compiler(flow3d_solver_kernels flow3d_solver)
endif()

target_link_options(flow3d_solver INTERFACE
                    "$<INSTALL_INTERFACE:LINKER:-rpath-link=$<INSTALL_PREFIX>/lib/flow3d>")
flow3d_install(flow3d_solver lib .. EXPORT flow3dTargets)
flow3d_install_package()

include(${PROJECT_SOURCE_DIR}/cmake/Fortran.cmake)
flow3d_add_fortran_module(${PROJECT_SOURCE_DIR}/include/flow3d/solver.f90)
