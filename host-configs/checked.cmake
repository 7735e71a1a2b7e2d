# As cpu, with assertions, and with bounds checks on Kokkos' views and the standard containers.
set(CMAKE_BUILD_TYPE Checked CACHE STRING "")
set(CMAKE_CXX_FLAGS "-O1 -DKOKKOS_ENABLE_DEBUG_BOUNDS_CHECK -D_GLIBCXX_ASSERTIONS" CACHE STRING "")
