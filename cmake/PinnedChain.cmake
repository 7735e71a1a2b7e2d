# Has scripts/tpl/build make the pinned dependencies with this build's compilers, MPI and
# architecture, and points the searches for them at the results. Once they are cached it is quick.

set(chain ${PROJECT_SOURCE_DIR}/scripts/tpl/build --backend ${FLOW3D_PINNED_CHAIN} ${cuda_options}
          --cc ${CMAKE_C_COMPILER} --cxx ${CMAKE_CXX_COMPILER} --mpicc ${MPI_C_COMPILER})
if(FLOW3D_VENDOR_KERNELS)
  list(APPEND chain --vendor-kernels on)
endif()

# The result is not cached, so that a <name>_DIR in the cache is always the user's.
function(flow3d_use_pinned package name)
  execute_process(COMMAND ${chain} ${package} RESULT_VARIABLE status
                  OUTPUT_VARIABLE prefix OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "The pinned ${package} could not be built; the reason is above. CMake "
                        "keeps its compilers, so for others use a new build folder.")
  endif()
  message(STATUS "Using the pinned ${package}: ${prefix}")
  set(${name}_DIR ${prefix}/lib/cmake/${name} PARENT_SCOPE)
endfunction()

if(Kokkos_ROOT OR Kokkos_DIR OR KokkosKernels_ROOT OR KokkosKernels_DIR)
  message(FATAL_ERROR "A Kokkos or Kokkos Kernels of your own is named, but FLOW3D_PINNED_CHAIN is "
                      "${FLOW3D_PINNED_CHAIN}. To use yours, add -DFLOW3D_PINNED_CHAIN= .")
endif()
flow3d_use_pinned(kokkos Kokkos)
flow3d_use_pinned(kokkos-kernels KokkosKernels)
if(FLOW3D_ENABLE_HYPRE AND NOT (HYPRE_ROOT OR HYPRE_DIR OR HYPRE_LIBRARY))
  flow3d_use_pinned(hypre HYPRE)
endif()

file(GLOB_RECURSE chain_inputs ${PROJECT_SOURCE_DIR}/scripts/tpl/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${chain_inputs})
