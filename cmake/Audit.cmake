# Reads the files of Kokkos, Kokkos Kernels and hypre, and stops if they do not suit each other or
# this build. Each refusal names the library, and the option to rebuild it with.

include(${CMAKE_CURRENT_LIST_DIR}/audit/Libraries.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/audit/Kokkos.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/audit/Hypre.cmake)

string(REGEX MATCH "^[0-9]+" capability "${CMAKE_CUDA_ARCHITECTURES}")

message(CHECK_START "Auditing the dependencies")
audit_kokkos()
if(FLOW3D_HAS_HYPRE)
  audit_hypre()
endif()
message(CHECK_PASS "they suit each other")
