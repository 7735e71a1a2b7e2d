# Only flow3d-doctor, which needs no Kokkos, MPI or CUDA. Usage: scripts/build doctor
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
set(FLOW3D_DOCTOR_ONLY ON CACHE BOOL "")
