# Finds the CUDA toolkit and the device compiler, and sets `cuda_options` for scripts/tpl.

if("${CMAKE_CUDA_ARCHITECTURES}" STREQUAL "")
  message(FATAL_ERROR "Set CMAKE_CUDA_ARCHITECTURES to the card's compute capability, such as 120. "
                      "On the machine with the card, flow3d-doctor prints it.")
endif()
# The scripts refuse a list, with the reason, but only if it reaches them as one argument.
string(REPLACE ";" "," architecture "${CMAKE_CUDA_ARCHITECTURES}")
set(cuda_options --arch ${architecture})

if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER $ENV{CUDACXX})
endif()
if(CMAKE_CUDA_COMPILER)
  find_program(device_compiler ${CMAKE_CUDA_COMPILER} NO_CACHE)
  if(NOT device_compiler)
    message(FATAL_ERROR "CMAKE_CUDA_COMPILER is ${CMAKE_CUDA_COMPILER}, which is not on PATH. "
                        "docs/building.md says how to get Clang.")
  endif()
  set(CMAKE_CUDA_COMPILER ${device_compiler} CACHE FILEPATH "nvcc or clang++" FORCE)
  cmake_path(GET device_compiler FILENAME name)
  if(name MATCHES "clang")
    set(FLOW3D_CLANG ${device_compiler})
    list(APPEND cuda_options --clang ${FLOW3D_CLANG})
    # conda-forge's Clang brings a linker that cannot see the system's libraries, and the host
    # compiler would take it from PATH.
    cmake_path(GET FLOW3D_CLANG PARENT_PATH clang_folder)
    cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH host_folder)
    if(EXISTS ${host_folder}/ld AND NOT host_folder STREQUAL clang_folder)
      string(REPLACE ":${clang_folder}:" ":" path ":$ENV{PATH}:")
      string(REGEX REPLACE "^:|:$" "" path "${path}")
      set(ENV{PATH} "${path}")
      add_link_options(-B${host_folder}/)
    endif()
  elseif(CUDAToolkit_NVCC_EXECUTABLE AND NOT CUDAToolkit_NVCC_EXECUTABLE STREQUAL device_compiler)
    message(FATAL_ERROR "This build folder holds the toolkit of ${CUDAToolkit_NVCC_EXECUTABLE}. For "
                        "${device_compiler}, use a new one.")
  else()
    set(CUDAToolkit_NVCC_EXECUTABLE ${device_compiler} CACHE FILEPATH "")
  endif()
endif()

find_package(CUDAToolkit QUIET)
if(NOT CUDAToolkit_FOUND)
  message(FATAL_ERROR "A GPU build needs the CUDA toolkit. Install it, and put its nvcc on PATH.")
endif()
list(APPEND cuda_options --nvcc ${CUDAToolkit_NVCC_EXECUTABLE})

# The pinned chain makes this check itself, if it has anything to build.
if(NOT FLOW3D_PINNED_CHAIN)
  # The C++ compiler may be Kokkos' own device compiler, which is then not nvcc's host.
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND NOT CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
    list(APPEND cuda_options --cxx ${CMAKE_CXX_COMPILER})
  endif()
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/tpl/check ${cuda_options}
                          --cc ${CMAKE_C_COMPILER} RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "These compilers cannot build for this GPU; the reason is above. CMake "
                        "keeps its compilers, so for others use a new build folder.")
  endif()
endif()

# conda's CXXFLAGS have an -O2, which Release overrides, and nvcc_wrapper warns of that for each file.
if(CMAKE_BUILD_TYPE STREQUAL "Release")
  string(REGEX REPLACE "(^| )-O[0-3]( |$)" " " CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS}")
endif()

# Sends the sources of `kernels` through the compiler that built Kokkos, and links `library` with it
# if Kokkos' link options need that. Both may be one target.
function(flow3d_use_device_compiler kernels library)
  set(targets ${kernels})
  if(Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
    list(APPEND targets ${library})
    list(REMOVE_DUPLICATES targets)
    target_compile_options(${kernels} PRIVATE -expt-relaxed-constexpr)
  else()
    # CUDA 13 keeps Thrust, which Kokkos 4 includes, where only nvcc looks by itself.
    list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /cccl OUTPUT_VARIABLE thrust)
    target_include_directories(${kernels} SYSTEM PRIVATE ${thrust})
  endif()
  kokkos_compilation(TARGET ${targets})

  # Kokkos 4 calls the driver. If that were linked, not even --help would work without one. So these
  # calls are bound when first made, by which time doctor/platform.cpp has loaded the driver.
  if(TARGET Kokkos::CUDA)
    get_target_property(needs Kokkos::CUDA INTERFACE_LINK_LIBRARIES)
    if(CUDA::cuda_driver IN_LIST needs)
      list(REMOVE_ITEM needs CUDA::cuda_driver)
      set_target_properties(Kokkos::CUDA PROPERTIES INTERFACE_LINK_LIBRARIES "${needs}"
                                                    FLOW3D_CALLS_DRIVER ON)
    endif()
    get_target_property(calls_driver Kokkos::CUDA FLOW3D_CALLS_DRIVER)
    if(calls_driver)
      target_link_options(${library} PRIVATE LINKER:-z,lazy INTERFACE LINKER:--allow-shlib-undefined)
    endif()
  endif()

  # Kokkos' nvcc_wrapper takes the first nvcc on PATH. Behind ccache it would not be called at all.
  cmake_path(GET CUDAToolkit_NVCC_EXECUTABLE PARENT_PATH folder)
  set(with_nvcc ${PROJECT_BINARY_DIR}/with-nvcc)
  # It names the host compiler itself, and nvcc would warn of conda's naming it again.
  file(CONFIGURE OUTPUT ${with_nvcc} @ONLY CONTENT [[
NVCC_PREPEND_FLAGS=$(printf %s "${NVCC_PREPEND_FLAGS:-}" | sed 's/-ccbin=[^ ]*//g')
PATH='@folder@':$PATH exec "$@"
]])
  foreach(target ${targets})
    foreach(rule RULE_LAUNCH_COMPILE RULE_LAUNCH_LINK)
      get_target_property(launcher ${target} ${rule})
      set_target_properties(${target} PROPERTIES ${rule} "sh ${with_nvcc} ${launcher}")
    endforeach()
    set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "")
  endforeach()
endfunction()
