# What any library's file must satisfy, as read by flow3d-doctor.

function(refuse)
  set(reason "")
  math(EXPR last "${ARGC} - 1")
  foreach(i RANGE ${last}) # One by one, so that semicolons stay.
    string(APPEND reason "${ARGV${i}}")
  endforeach()
  message(FATAL_ERROR "${reason}\n(-DFLOW3D_AUDIT=OFF turns these checks off.)")
endfunction()

# A quick, unoptimised build, since this build's own doctor does not exist yet.
function(build_doctor result)
  set(options -DFLOW3D_DOCTOR_ONLY=ON -DCMAKE_BUILD_TYPE=None)
  foreach(name CMAKE_C_COMPILER CMAKE_CXX_COMPILER CMAKE_MAKE_PROGRAM fmt_DIR CLI11_DIR
               nlohmann_json_DIR ELF_INCLUDE_DIR ELF_LIBRARY)
    list(APPEND options -D${name}=${${name}})
  endforeach()
  string(MD5 hash "${options}") # CMake cannot change a folder's compiler.
  set(folder ${PROJECT_BINARY_DIR}/audit/doctor-${hash})
  set(${result} ${folder}/apps/flow3d-doctor PARENT_SCOPE)
  get_property(built GLOBAL PROPERTY flow3d_doctor_is_built)
  if(built)
    return()
  endif()
  execute_process(COMMAND ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} -B ${folder}
                          -G ${CMAKE_GENERATOR} ${options} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${CMAKE_COMMAND} --build ${folder} --parallel 4
                  RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(NOT status EQUAL 0)
    refuse("flow3d-doctor, which reads the dependencies, does not build:\n${log}")
  endif()
  set_property(GLOBAL PROPERTY flow3d_doctor_is_built ON)
endfunction()

# FindMPI lists none where the compiler is itself MPI's wrapper.
function(list_mpi_libraries result)
  set(files ${MPI_C_LIBRARIES})
  foreach(name ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
    unset(file)
    find_library(file ${name} PATHS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH NO_CACHE)
    list(APPEND files ${file})
  endforeach()
  list(FILTER files INCLUDE REGEX "/libmpi[^/]*$")
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Sets `report` to the doctor's JSON, and `library` to the part on the file itself. The file's own
# libraries are sought as they will be in flow3d, which has loaded its MPI already.
function(examine file)
  build_doctor(doctor)
  set(folders "")
  list_mpi_libraries(mpis)
  foreach(mpi ${mpis})
    cmake_path(GET mpi PARENT_PATH folder)
    list(APPEND folders ${folder})
  endforeach()
  string(JOIN ":" folders ${folders} $ENV{LD_LIBRARY_PATH})
  if(FLOW3D_HAS_CUDA)
    set(card --arch ${capability})
  endif()
  execute_process(COMMAND ${CMAKE_COMMAND} -E env "LD_LIBRARY_PATH=${folders}"
                          ${doctor} --json ${card} ${file}
                  OUTPUT_VARIABLE json ERROR_VARIABLE complaint)
  if(json STREQUAL "")
    refuse("${complaint}")
  endif()
  string(JSON first GET "${json}" files 0 libraries 0)
  set(report "${json}" PARENT_SCOPE)
  set(library "${first}" PARENT_SCOPE)
endfunction()

# The elements of a JSON array, as their indices.
function(json_indices result json)
  string(JSON length LENGTH "${json}" ${ARGN})
  set(indices "")
  foreach(index RANGE ${length})
    if(index LESS length)
      list(APPEND indices ${index})
    endif()
  endforeach()
  set(${result} ${indices} PARENT_SCOPE)
endfunction()

# CMake goes on to the system's installation, without a word, if the one named is not there.
function(audit_place name found)
  if(NOT ${name}_ROOT)
    return()
  endif()
  file(REAL_PATH ${${name}_ROOT} root BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
  cmake_path(IS_PREFIX ${name}_ROOT ${found} NORMALIZE as_named)
  file(REAL_PATH ${found} real)
  cmake_path(IS_PREFIX root ${real} inside)
  if(NOT as_named AND NOT inside)
    refuse("${name}_ROOT is ${${name}_ROOT}, but CMake took ${found}. Give the folder that holds "
           "its include/ and lib/, in a new build folder.")
  endif()
endfunction()

# flow3d is a shared library, so the archives that go into it must be position-independent.
function(audit_position_independence name file)
  if(NOT file MATCHES "\\.a$")
    return()
  endif()
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/audit)
  execute_process(COMMAND ${CMAKE_C_COMPILER} -shared -o ${PROJECT_BINARY_DIR}/audit/trial.so
                          -Wl,--whole-archive ${file} -Wl,--no-whole-archive
                  OUTPUT_QUIET ERROR_VARIABLE complaint)
  file(REMOVE ${PROJECT_BINARY_DIR}/audit/trial.so)
  if(complaint MATCHES "recompile with -fPI")
    refuse("${name} (${file}) is not position-independent. Rebuild it with "
           "-DCMAKE_POSITION_INDEPENDENT_CODE=ON, or as a shared library.")
  endif()
endfunction()

# For the file just examined. Code that would run only by JIT is a mismatch too, unless the
# architecture asks for PTX alone.
function(audit_gpu_code name)
  string(JSON path GET "${library}" path)
  string(JSON verdict GET "${library}" verdict)
  if(verdict STREQUAL "cannot run"
     OR (verdict STREQUAL "JIT" AND NOT CMAKE_CUDA_ARCHITECTURES MATCHES "-virtual$"))
    json_indices(findings "${report}" findings)
    set(reasons "")
    foreach(i ${findings})
      string(JSON at_fault GET "${report}" findings ${i} library)
      string(JSON text GET "${report}" findings ${i} text)
      if(at_fault STREQUAL path)
        string(APPEND reasons " ${text}.")
      endif()
    endforeach()
    refuse("${name} is built for another architecture than ${CMAKE_CUDA_ARCHITECTURES}.${reasons}")
  endif()

  string(JSON cuda GET "${library}" cuda)
  string(JSON ptx LENGTH "${library}" ptx)
  # Machine code alone gives only a lower bound on the release.
  if(ptx GREATER 0 AND NOT cuda MATCHES "^${CUDAToolkit_VERSION_MAJOR}\\.")
    set(note "")
    if(name STREQUAL "Kokkos" AND Kokkos_VERSION VERSION_LESS 4.7
       AND CUDAToolkit_VERSION_MAJOR GREATER 12)
      set(note " Kokkos ${Kokkos_VERSION} as released does not compile with CUDA 13.")
    endif()
    refuse("${name} (${path}) was built with CUDA ${cuda}, and this build has CUDA "
           "${CUDAToolkit_VERSION}. Rebuild it with -DCUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/.., or "
           "name the nvcc that built it as CMAKE_CUDA_COMPILER, in a new build folder.${note}")
  endif()
endfunction()
