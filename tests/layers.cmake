# Checks that each folder of src/ includes only those before it, and nothing that it must not know.
#
#   cmake -DSOURCE=src -P tests/layers.cmake
cmake_minimum_required(VERSION 3.21)

set(layers core doctor grid deck runtime sparse solvers library mesh flow output simulation bench tool)
set(kokkos_or_mpi "Kokkos|mpi\\.h")
set(unknown_to_core "${kokkos_or_mpi}")
set(unknown_to_doctor "${kokkos_or_mpi}")
set(unknown_to_grid "${kokkos_or_mpi}|doctor/")
set(unknown_to_deck "${kokkos_or_mpi}|doctor/|<vtk")
set(unknown_to_runtime "deck/")
set(unknown_to_sparse "deck/")
set(unknown_to_solvers "deck/")
set(unknown_to_library "deck/|Kokkos|views\\.hpp")
set(unknown_to_mesh "solvers/")
set(unknown_to_flow "pugixml|nlohmann|HYPRE|hypre|deck/(element|attributes)")
set(unknown_to_output "solvers/(krylov|preconditioners|hypre)/")
set(unknown_to_simulation "Kokkos|views\\.hpp|crs_matrix\\.hpp")
set(unknown_to_bench "Kokkos|views\\.hpp")
set(unknown_to_tool "Kokkos|views\\.hpp")

get_filename_component(SOURCE ${SOURCE} ABSOLUTE)
file(GLOB_RECURSE files RELATIVE ${SOURCE} ${SOURCE}/*.?pp)
if(NOT files)
  message(FATAL_ERROR "There are no sources in ${SOURCE}")
endif()
foreach(file IN LISTS files)
  string(REGEX REPLACE "/.*" "" layer ${file})
  list(FIND layers ${layer} own)
  file(STRINGS ${SOURCE}/${file} includes REGEX "^#include")
  foreach(line IN LISTS includes)
    set(other 0)
    if(line MATCHES "\"([a-z]+)/")
      list(FIND layers ${CMAKE_MATCH_1} other)
    endif()
    if(other GREATER own OR other LESS 0 OR line MATCHES "${unknown_to_${layer}}"
       OR (line MATCHES "<cu(da|sparse|blas)" AND NOT file MATCHES "^(runtime|solvers/hypre)/"))
      message(SEND_ERROR "${file} must not have ${line}")
    endif()
  endforeach()

  # A launch has a label, where a loop within a team begins with its range.
  file(READ ${SOURCE}/${file} text)
  if(text MATCHES "Kokkos::parallel_[a-z]+\\([ \n]*(\"|label|Range|over|teams)"
     AND NOT file STREQUAL "runtime/launch.hpp")
    message(SEND_ERROR "${file} launches a kernel unchecked; see runtime/launch.hpp")
  endif()
endforeach()
