# hypre.

function(audit_hypre_options hypre)
  find_file(header HYPRE_config.h PATHS ${HYPRE_INCLUDE_DIR} NO_DEFAULT_PATH NO_CACHE REQUIRED)
  file(STRINGS ${header} lines REGEX "^#define HYPRE_")
  string(REGEX MATCHALL "HYPRE_[A-Z_]+" options "${lines}")
  # hypre 2.33 renamed its switches from HYPRE_WITH_ to HYPRE_ENABLE_.
  string(REGEX MATCH "HYPRE_RELEASE_NUMBER +([0-9]+)" release "${lines}")
  set(switch HYPRE_WITH)
  if(CMAKE_MATCH_1 GREATER_EQUAL 23300)
    set(switch HYPRE_ENABLE)
  endif()

  foreach(kind SINGLE LONG_DOUBLE COMPLEX)
    if(HYPRE_${kind} IN_LIST options)
      string(TOLOWER ${kind} word)
      string(REPLACE "_" "" word ${word})
      refuse("${hypre} has ${word} precision, and flow3d needs real double precision. Rebuild it "
             "with -DHYPRE_ENABLE_${kind}=OFF (configure: without --enable-${word}).")
    endif()
  endforeach()
  if(HYPRE_SEQUENTIAL IN_LIST options)
    refuse("${hypre} has no MPI. Rebuild it with -D${switch}_MPI=ON (configure: --with-MPI).")
  elseif(FLOW3D_HAS_CUDA AND NOT HYPRE_USING_CUDA IN_LIST options)
    refuse("${hypre} has no GPU support, and Kokkos has. Rebuild it with -D${switch}_CUDA=ON "
           "-DHYPRE_CUDA_SM=${capability} -DCMAKE_CUDA_ARCHITECTURES=${capability} (configure: "
           "--with-cuda --with-gpu-arch=${capability}), or give flow3d -DFLOW3D_ENABLE_HYPRE=OFF.")
  elseif(NOT FLOW3D_HAS_CUDA AND options MATCHES "HYPRE_USING_(CUDA|HIP|SYCL)(;|$)")
    refuse("${hypre} has GPU support, and Kokkos has none. Rebuild it with "
           "-D${switch}_${CMAKE_MATCH_1}=OFF, or build flow3d for the GPU.")
  elseif(FLOW3D_HAS_CUDA AND HYPRE_BIGINT IN_LIST options)
    refuse("${hypre} has an index width of 64 bits throughout, which its GPU code does not support. "
           "Rebuild it with -DHYPRE_ENABLE_BIGINT=OFF -DHYPRE_ENABLE_MIXEDINT=ON (configure: "
           "--enable-mixedint).")
  endif()
endfunction()

# Sets `result` to the real paths of the MPIs that the file just examined brings along.
function(list_mpis result)
  string(JSON libraries GET "${report}" files 0 libraries)
  json_indices(indices "${libraries}")
  set(mpis "")
  foreach(i ${indices})
    string(JSON is_mpi GET "${libraries}" ${i} is_mpi)
    if(is_mpi)
      string(JSON path GET "${libraries}" ${i} path)
      file(REAL_PATH ${path} path)
      list(APPEND mpis ${path})
    endif()
  endforeach()
  set(${result} ${mpis} PARENT_SCOPE)
endfunction()

# An archive names no MPI library, but its symbols tell Open MPI from MPICH.
function(audit_hypre_mpi hypre)
  list_mpis(its_files)
  string(JSON its_family GET "${library}" mpi_family)
  list_mpi_libraries(files)
  foreach(file ${files})
    examine(${file})
    string(JSON is_mpi GET "${library}" is_mpi)
    string(JSON family GET "${library}" mpi_family)
    file(REAL_PATH ${file} file)
    if(is_mpi AND ((its_family AND NOT its_family STREQUAL family)
                   OR (its_files AND NOT its_files STREQUAL file)))
      string(JOIN " " its ${its_family} ${its_files})
      refuse("${hypre} was built with another MPI (${its}) than flow3d's (${family} ${file}). "
             "Rebuild it with -DMPI_C_COMPILER=${MPI_C_COMPILER}, or give flow3d the MPI_HOME of "
             "hypre's.")
    endif()
  endforeach()
endfunction()

# For the file just examined. Kokkos Kernels' calls would be bound to the BLAS that it brings along.
function(audit_hypre_blas hypre)
  get_target_property(own flow3d::kokkos INTERFACE_INCLUDE_DIRECTORIES)
  find_file(header KokkosKernels_config.h PATHS ${own} ${KokkosKernels_DIR}/../../../include
            NO_DEFAULT_PATH NO_CACHE)
  if(header)
    file(STRINGS ${header} setting LIMIT_COUNT 1 REGEX "#.* KOKKOSKERNELS_ENABLE_TPL_BLAS( |$)")
  endif()
  string(JSON libraries GET "${report}" files 0 libraries)
  json_indices(indices "${libraries}")
  foreach(i ${indices})
    string(JSON bits GET "${libraries}" ${i} blas_bits)
    string(JSON path GET "${libraries}" ${i} path)
    if(setting MATCHES "^#define" AND bits EQUAL 64)
      refuse("${hypre} brings a BLAS with an index width of 64 bits (${path}), which Kokkos Kernels "
             "would call with 32. Rebuild hypre with -DHYPRE_ENABLE_HYPRE_BLAS=ON "
             "-DHYPRE_ENABLE_HYPRE_LAPACK=ON, or Kokkos Kernels with "
             "-DKokkosKernels_ENABLE_TPL_BLAS=OFF.")
    endif()
  endforeach()
endfunction()

# All index widths and precisions share their symbols' names, so the wrong library would link.
function(audit_hypre_widths hypre)
  if(CMAKE_CROSSCOMPILING)
    return()
  endif()
  try_run(FLOW3D_HYPRE_COMPARED FLOW3D_HYPRE_LINKED ${PROJECT_BINARY_DIR}/audit
          ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compare_hypre.cpp
          CMAKE_FLAGS -DINCLUDE_DIRECTORIES=${PROJECT_SOURCE_DIR}/src
          LINK_LIBRARIES flow3d::hypre MPI::MPI_CXX LINK_OPTIONS -Wl,--allow-shlib-undefined
          COMPILE_OUTPUT_VARIABLE log RUN_OUTPUT_VARIABLE mismatch)
  if(NOT FLOW3D_HYPRE_LINKED)
    refuse("A small program does not build with ${hypre}:\n${log}")
  elseif(FLOW3D_HYPRE_COMPARED EQUAL 2)
    refuse("${hypre} does not match the headers in ${HYPRE_INCLUDE_DIR}: ${mismatch}.")
  elseif(NOT FLOW3D_HYPRE_COMPARED EQUAL 0)
    message(WARNING "${hypre} does not load here, so flow3d will compare it with its headers only "
                    "when it runs: ${mismatch}")
  endif()
endfunction()

function(audit_hypre)
  set(hypre "hypre (${HYPRE_LIBRARY})")
  audit_place(HYPRE ${HYPRE_LIBRARY})
  audit_hypre_options("${hypre}")
  audit_position_independence(hypre ${HYPRE_LIBRARY})

  examine(${HYPRE_LIBRARY})
  string(JSON verdict GET "${library}" verdict)
  string(JSON groups LENGTH "${library}" groups)
  if(FLOW3D_HAS_CUDA AND verdict STREQUAL "no GPU code")
    refuse("${hypre} has no GPU support, although its headers have. Name one installation for both "
           "with HYPRE_ROOT.")
  elseif(NOT FLOW3D_HAS_CUDA AND groups GREATER 0)
    refuse("${hypre} has GPU support, although its headers have none. Name one installation for "
           "both with HYPRE_ROOT.")
  elseif(FLOW3D_HAS_CUDA)
    audit_gpu_code(hypre)
  endif()
  audit_hypre_blas("${hypre}")
  audit_hypre_mpi("${hypre}")
  audit_hypre_widths("${hypre}")
endfunction()
