# Has scripts/tpl/build make the pinned dependencies with this build's compilers, MPI and
# architecture, and points the searches for them at the results. Once they are cached it is quick.

set(chain ${PROJECT_SOURCE_DIR}/scripts/tpl/build --backend ${FLOW3D_PINNED_CHAIN}
          --cc ${CMAKE_C_COMPILER} --cxx ${CMAKE_CXX_COMPILER} --mpicc ${MPI_C_COMPILER})
if(FLOW3D_PINNED_CHAIN STREQUAL "cuda")
  find_package(CUDAToolkit QUIET)
  if(NOT CUDAToolkit_FOUND)
    message(FATAL_ERROR "A GPU build needs the CUDA toolkit. Install it, and put its nvcc on PATH.")
  endif()
  string(REPLACE ";" "," architecture "'${CMAKE_CUDA_ARCHITECTURES}'")
  if(NOT CMAKE_CUDA_ARCHITECTURES MATCHES "^[^;]+$")
    message(FATAL_ERROR "CMAKE_CUDA_ARCHITECTURES is ${architecture}; Kokkos takes one, such as 90.")
  endif()
  list(APPEND chain --nvcc ${CUDAToolkit_NVCC_EXECUTABLE} --arch ${CMAKE_CUDA_ARCHITECTURES})
endif()

function(flow3d_use_pinned package name)
  execute_process(COMMAND ${chain} ${package} RESULT_VARIABLE status
                  OUTPUT_VARIABLE prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "The pinned ${package} could not be built; the reason is above.")
  endif()
  message(STATUS "Using the pinned ${package}: ${prefix}")
  set(${name}_DIR ${prefix}/lib/cmake/${name} CACHE PATH "" FORCE)
endfunction()

flow3d_use_pinned(kokkos Kokkos)
flow3d_use_pinned(kokkos-kernels KokkosKernels)
if(FLOW3D_ENABLE_HYPRE)
  flow3d_use_pinned(hypre HYPRE)
endif()

# These were found under the Kokkos of an earlier configuration, which may have been another.
unset(Kokkos_COMPILE_LAUNCHER CACHE)
unset(Kokkos_NVCC_WRAPPER CACHE)

file(GLOB_RECURSE chain_inputs ${PROJECT_SOURCE_DIR}/scripts/tpl/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${chain_inputs})
