# As cpu, under Clang's address and undefined-behaviour sanitizers, and with the fuzzer.
set(CMAKE_BUILD_TYPE Sanitize CACHE STRING "")
set(CMAKE_C_COMPILER clang CACHE STRING "")
set(CMAKE_CXX_COMPILER clang++ CACHE STRING "")
# Kokkos Kernels 3.4 has a template that it never uses, and that Clang rejects. The sanitizers
# keep it from vectorising the loops that ask for that.
set(CMAKE_CXX_FLAGS "-O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all \
-fdelayed-template-parsing -Wno-pass-failed" CACHE STRING "")
set(FLOW3D_BUILD_FUZZER ON CACHE BOOL "")
