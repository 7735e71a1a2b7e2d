# flow3d's compilers, MPI and small libraries. scripts/run and scripts/test make this environment
# where they cannot use apt, and the pinned chain then builds Kokkos, Kokkos Kernels and hypre.
name: flow3d
channels: [conda-forge, nodefaults]
dependencies:
  # Every nvcc from 12.4 on accepts this GCC.
  - gcc_linux-64=13
  - gxx_linux-64=13
  - gcc
  - gxx
  - cmake>=3.21
  - ninja
  - openmpi
  - cli11
  - elfutils
  - fmt
  - hdf5=*=nompi*
  - liblzma-devel
  - muparser
  - nlohmann_json
  - pugixml
  - zlib
  # For the pinned chain.
  - curl
  - patch
  # For the tests.
  - gmock
  - gtest
  - python>=3.9
  - xz
