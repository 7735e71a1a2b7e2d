# Kokkos and Kokkos Kernels.

# Kokkos Kernels' package records the Kokkos that it was built on, and that one's back ends. It only
# hints at it, so a search can end at another.
function(audit_one_kokkos)
  set(package ${KokkosKernels_DIR}/KokkosKernelsConfig.cmake)
  file(READ ${package} text)
  set(own ${Kokkos_DIR})
  if(text MATCHES "find_dependency\\(Kokkos HINTS ([^)]+)\\)")
    if(EXISTS "${CMAKE_MATCH_1}") # Otherwise both were moved.
      set(own ${CMAKE_MATCH_1})
    endif()
  endif()
  file(REAL_PATH ${own} own)
  file(REAL_PATH ${Kokkos_DIR} found)

  set(same ON)
  if(text MATCHES "SET\\(Kokkos_ENABLE_CUDA +([A-Za-z0-9]*)\\)")
    set(with_cuda "${CMAKE_MATCH_1}")
    if((with_cuda AND NOT "CUDA" IN_LIST Kokkos_DEVICES)
       OR (NOT with_cuda AND "CUDA" IN_LIST Kokkos_DEVICES))
      set(same OFF)
    endif()
  endif()
  if(same AND own STREQUAL found)
    return()
  endif()

  describe_kokkos(${own} own)
  describe_kokkos(${found} found)
  refuse("Kokkos Kernels (${KokkosKernels_DIR}) was built on another Kokkos installation.\n"
         "  Its own: ${own}\n  Found:   ${found}\n"
         "Rebuild Kokkos Kernels with -DKokkos_ROOT set to the one found, or give flow3d the "
         "Kokkos_ROOT of its own.")
endfunction()

# The folder of a Kokkos package, with its version, back ends and targets.
function(describe_kokkos folder result)
  set(facts "")
  foreach(file KokkosConfigVersion.cmake KokkosConfigCommon.cmake)
    if(EXISTS ${folder}/${file})
      file(STRINGS ${folder}/${file} lines
           REGEX "^(set|SET)\\((PACKAGE_VERSION|Kokkos_DEVICES|Kokkos_ARCH) [^$]*$")
      list(APPEND facts ${lines})
    endif()
  endforeach()
  string(REGEX REPLACE "(set|SET)\\([A-Za-z_]+ |[\")\\\\]" "" facts "${facts}")
  string(JOIN ", " facts ${facts})
  set(${result} "${folder} (${facts})" PARENT_SCOPE)
endfunction()

function(audit_kokkos_back_end)
  set(kokkos "Kokkos (${Kokkos_DIR})")
  string(JOIN ", " back_ends ${Kokkos_DEVICES})
  if(back_ends MATCHES "HIP|SYCL|OPENMPTARGET|OPENACC")
    refuse("${kokkos} has the back ends ${back_ends}, and flow3d's GPUs are CUDA's. Rebuild it with "
           "-DKokkos_ENABLE_${CMAKE_MATCH_0}=OFF.")
  elseif(FLOW3D_HAS_CUDA AND NOT "CUDA" IN_LIST Kokkos_DEVICES)
    refuse("${kokkos} has no GPU support, but CMAKE_CUDA_ARCHITECTURES is "
           "${CMAKE_CUDA_ARCHITECTURES}. Rebuild it with -DKokkos_ENABLE_CUDA=ON, or name another "
           "with Kokkos_ROOT and KokkosKernels_ROOT.")
  elseif("CUDA" IN_LIST Kokkos_DEVICES AND NOT FLOW3D_HAS_CUDA)
    refuse("${kokkos} has GPU support, but this build names no GPU. Set CMAKE_CUDA_ARCHITECTURES, "
           "or rebuild Kokkos with -DKokkos_ENABLE_CUDA=OFF.")
  elseif(FLOW3D_HAS_CUDA AND Kokkos_VERSION VERSION_LESS 4.1
         AND NOT "CUDA_LAMBDA" IN_LIST Kokkos_OPTIONS)
    refuse("${kokkos} lacks device lambdas. Rebuild it with -DKokkos_ENABLE_CUDA_LAMBDA=ON.")
  elseif(Kokkos_COMPILE_LANGUAGE STREQUAL "CUDA")
    refuse("${kokkos} gives its flags only to CMake's CUDA language, and flow3d's kernels are C++. "
           "Rebuild it with -DKokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE=OFF (Spack: ~cmake_lang).")
  elseif(FLOW3D_CLANG AND Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
    refuse("${kokkos} was built with nvcc, but CMAKE_CUDA_COMPILER is Clang. Rebuild it with "
           "-DCMAKE_CXX_COMPILER=${FLOW3D_CLANG}.")
  endif()
endfunction()

# flow3d's kernels get their flags from Kokkos, so here a target that would merely run is too little.
function(audit_kokkos_target)
  string(REGEX MATCH "^[0-9]+[af]?" wanted "${CMAKE_CUDA_ARCHITECTURES}")
  string(JSON machine_code GET "${library}" machine_code)
  string(JSON ptx GET "${library}" ptx)
  if(NOT "${machine_code}${ptx}" MATCHES "_${wanted}\"")
    string(JSON path GET "${library}" path)
    string(REGEX MATCHALL "[a-z]+_[0-9af]+" targets "${machine_code}${ptx}")
    string(JOIN ", " targets ${targets})
    refuse("Kokkos (${path}) is built for ${targets}, and would have flow3d built so too, but "
           "CMAKE_CUDA_ARCHITECTURES is ${CMAKE_CUDA_ARCHITECTURES}. Rebuild it with the "
           "-DKokkos_ARCH_ option that ends in ${wanted}, or change the setting.")
  endif()
endfunction()

function(audit_kokkos)
  audit_place(KokkosKernels ${KokkosKernels_DIR})
  if(NOT TARGET Kokkos::kokkoskernels)
    # One from Trilinos, which brings its own Kokkos and searches for none.
    if(Kokkos_ROOT OR Kokkos_DIR)
      refuse("Kokkos Kernels (${KokkosKernels_DIR}) was built on another Kokkos installation than "
             "${Kokkos_ROOT}${Kokkos_DIR}. Build one with -DKokkos_ROOT set to that, and name it "
             "with KokkosKernels_ROOT.")
    endif()
    cmake_path(GET KokkosKernels_DIR PARENT_PATH Kokkos_DIR)
    audit_kokkos_back_end()
    return()
  endif()

  audit_place(Kokkos ${Kokkos_DIR})
  audit_one_kokkos()
  audit_kokkos_back_end()
  get_target_property(core Kokkos::kokkoscore LOCATION)
  get_target_property(kernels Kokkos::kokkoskernels LOCATION)
  audit_position_independence(Kokkos ${core})
  audit_position_independence("Kokkos Kernels" ${kernels})
  if(FLOW3D_HAS_CUDA)
    examine(${core})
    audit_gpu_code(Kokkos)
    audit_kokkos_target()
    examine(${kernels})
    audit_gpu_code("Kokkos Kernels")
  endif()
endfunction()
