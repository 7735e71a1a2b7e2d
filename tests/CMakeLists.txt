find_package(GTest REQUIRED)

# The tests spend their time in the library, and compiling them takes longer than running them.
add_compile_options($<$<AND:$<CONFIG:Release>,${by_host_compiler}>:-O1>)

add_library(test_support OBJECT support/dense.cpp support/files.cpp support/grdecl.cpp support/grids.cpp
            support/scenario.cpp support/small_deck.cpp)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC flow3d GTest::gtest GTest::gmock LibLZMA::LibLZMA
                      ZLIB::ZLIB)

function(flow3d_test_program name)
  add_executable(${name} ${ARGN})
  flow3d_install(${name} libexec/flow3d ../..)
endfunction()

flow3d_test_program(flow3d-tests main.cpp
  core/host_loops_test.cpp core/text_test.cpp
  doctor/doctor_test.cpp
  deck/case_test.cpp deck/function_test.cpp deck/heat_test.cpp
  deck/limits_test.cpp deck/manual_test.cpp
  deck/preprocess_test.cpp deck/releases_test.cpp deck/table_test.cpp
  runtime/arena_test.cpp runtime/collective_test.cpp runtime/gpu_aware_test.cpp
  runtime/limits_test.cpp
  sparse/formats_test.cpp sparse/market_test.cpp sparse/matrix_test.cpp sparse/products_test.cpp
  sparse/row_statistics_test.cpp sparse/vector_test.cpp
  solvers/general_solver_test.cpp
  solvers/linear_solver_test.cpp solvers/preconditioner_test.cpp solvers/settings_test.cpp
  solvers/multigrid_convergence_test.cpp solvers/multigrid_kinds_test.cpp
  solvers/multigrid_levels_test.cpp solvers/multigrid_test.cpp solvers/reuse_test.cpp
  mesh/cell_test.cpp mesh/mesh_test.cpp mesh/radial_test.cpp mesh/unstructured_test.cpp
  mesh/corner_point_test.cpp mesh/field_grids_test.cpp mesh/whole_mesh_test.cpp
  flow/assembly_test.cpp flow/boundary_test.cpp flow/conditions_test.cpp
  flow/convergence_test.cpp flow/datum_test.cpp flow/exact_test.cpp flow/well_index_test.cpp
  flow/laws_test.cpp flow/mimetic_test.cpp flow/newton_test.cpp flow/results_test.cpp
  flow/heat_test.cpp flow/wells_test.cpp
  output/final_state_test.cpp
  simulation/events_test.cpp simulation/random_decks_test.cpp simulation/schedule_test.cpp
  simulation/solver_choice_test.cpp
  bench/problems_test.cpp
  support/products.cpp)
target_link_libraries(flow3d-tests PRIVATE test_support flow3d_bench)
if(FLOW3D_HAS_HYPRE)
  target_sources(flow3d-tests PRIVATE support/hypre_products.cpp)
  target_link_libraries(flow3d-tests PRIVATE flow3d::hypre)
endif()
if(FLOW3D_HAS_CUDA)
  target_link_libraries(flow3d-tests PRIVATE CUDA::cudart)
endif()

# These kernels go into libflow3d, since a static Kokkos is private to that.
target_sources(flow3d_kernels PRIVATE support/local_products.cpp)
target_include_directories(flow3d_kernels PRIVATE .)

# This one starts the MPI launcher, and so must not run under it.
flow3d_test_program(flow3d-run-tests runs/campaign.cpp runs/launch.cpp
  runs/bench_test.cpp runs/callers_test.cpp runs/faults_test.cpp runs/folder_test.cpp
  runs/heat_test.cpp
  runs/opm_test.cpp runs/outputs_test.cpp runs/properties_test.cpp runs/reference_test.cpp
  runs/releases_test.cpp runs/restart_test.cpp runs/results_test.cpp
  runs/runs_test.cpp runs/deck_warnings_test.cpp runs/solve_test.cpp runs/vtk_test.cpp)
target_link_libraries(flow3d-run-tests PRIVATE test_support GTest::gtest_main pugixml::pugixml
                      nlohmann_json::nlohmann_json)

# These two know only the public library.
flow3d_test_program(flow3d-library-tests library/c_test.cpp library/options_test.cpp
                    library/solver_test.cpp)
target_link_libraries(flow3d-library-tests PRIVATE flow3d::solver GTest::gtest GTest::gmock)

flow3d_test_program(flow3d-callers library/callers.cpp)
target_link_libraries(flow3d-callers PRIVATE flow3d::solver flow3d::kokkos)
if(FLOW3D_HAS_HYPRE)
  target_link_libraries(flow3d-callers PRIVATE flow3d::hypre)
  target_compile_definitions(flow3d-callers PRIVATE WITH_HYPRE)
  target_compile_definitions(flow3d-library-tests PRIVATE WITH_HYPRE)
endif()
if(FLOW3D_HAS_CUDA)
  flow3d_use_device_compiler(flow3d-callers flow3d-callers)
  target_link_libraries(flow3d-callers PRIVATE CUDA::cudart
                        $<$<VERSION_GREATER_EQUAL:${Kokkos_VERSION},4>:CUDA::cuda_driver>)
endif()

if(FLOW3D_HAS_CUDA AND TARGET CUDA::cupti)
  flow3d_test_program(flow3d-transfers transfers.cpp)
  target_link_libraries(flow3d-transfers PRIVATE flow3d CUDA::cupti)
endif()

if(FLOW3D_HAS_CUDA)
  add_library(flow3d_other_card MODULE other_card.cpp)
  target_include_directories(flow3d_other_card SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_link_libraries(flow3d_other_card PRIVATE ${CMAKE_DL_LIBS})
  flow3d_install(flow3d_other_card libexec/flow3d ../..)
endif()

# It is linked only where libFuzzer is, but always compiled.
add_library(fuzz_targets OBJECT fuzz.cpp)
target_link_libraries(fuzz_targets PRIVATE test_support)
if(FLOW3D_BUILD_FUZZER)
  foreach(readers flow3d_doctor flow3d_host)
    target_compile_options(${readers} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  add_executable(flow3d-fuzz)
  target_link_libraries(flow3d-fuzz PRIVATE fuzz_targets test_support -fsanitize=fuzzer)
endif()

add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}/src
                             -P ${CMAKE_CURRENT_SOURCE_DIR}/layers.cmake)
add_test(NAME manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.py)
set_tests_properties(manual PROPERTIES LABELS manual)
add_test(NAME spe10-tables COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/spe10_tables.py)

# These compile small files of their own, and so stay out of the install tree.
function(flow3d_python_test name)
  add_test(NAME ${name} COMMAND python3 -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set(apps ${PROJECT_BINARY_DIR}/apps)
  set_tests_properties(${name} PROPERTIES LABELS doctor)
  set_property(TEST ${name} PROPERTY ENVIRONMENT FLOW3D_DOCTOR=${apps}/flow3d-doctor
               FLOW3D_PROGRAM=${apps}/flow3d ASAN_OPTIONS=detect_leaks=0)
endfunction()
flow3d_python_test(doctor.host_files)
flow3d_python_test(doctor.many_files)
flow3d_python_test(chain.building)
flow3d_python_test(chain.packages)
if(FLOW3D_HAS_CUDA)
  flow3d_python_test(doctor.gpu_files)
  flow3d_python_test(chain.compilers)
  flow3d_python_test(chain.without_gpu)
  set_property(TEST chain.without_gpu APPEND PROPERTY ENVIRONMENT
               FLOW3D_ARCHITECTURE=${CMAKE_CUDA_ARCHITECTURES}
               FLOW3D_PINNED_CHAIN=${FLOW3D_PINNED_CHAIN})
  cmake_path(GET CUDAToolkit_NVCC_EXECUTABLE PARENT_PATH nvcc_folder)
  set_property(TEST doctor.gpu_files chain.compilers APPEND PROPERTY ENVIRONMENT
               "PATH=${nvcc_folder}:$ENV{PATH}")
else()
  flow3d_python_test(chain.mixed_libraries)
endif()
flow3d_python_test(profiling)
set_tests_properties(profiling PROPERTIES LABELS runs)

# These run with the Python that the package was built for, which needs SciPy. What also needs
# mpi4py, PyTorch or CuPy is skipped without.
function(flow3d_binding_test name)
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m unittest ${ARGN}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/bindings)
  set_tests_properties(${name} PROPERTIES LABELS bindings TIMEOUT 900)
  set_property(TEST ${name} PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/bindings/python
               FLOW3D_PROGRAM=${PROJECT_BINARY_DIR}/apps/flow3d
               FLOW3D_PLUG_IN=${PROJECT_BINARY_DIR}/bindings/petsc/libflow3d_petsc.so)
endfunction()
if(FLOW3D_ENABLE_PYTHON OR FLOW3D_ENABLE_PETSC)
  find_package(Python REQUIRED)
endif()
if(FLOW3D_ENABLE_PYTHON)
  flow3d_binding_test(python test_solver test_run test_ranks test_torch test_gpu)
endif()
if(FLOW3D_ENABLE_PETSC)
  flow3d_binding_test(petsc test_petsc)
endif()

set(solvers kokkos)
if(FLOW3D_HAS_HYPRE)
  list(APPEND solvers hypre)
endif()

# The list of tests for this build folder.
set(programs ${PROJECT_BINARY_DIR}/apps)
set(test_programs ${CMAKE_CURRENT_BINARY_DIR})
set(inputs ${PROJECT_SOURCE_DIR}/inputs)
set(data ${CMAKE_CURRENT_SOURCE_DIR}/data)
set(launcher ${MPIEXEC_EXECUTABLE})
configure_file(suites.cmake.in suites.cmake @ONLY)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/suites.cmake)

# And for the install tree, where ctest runs each test in the folder of that list.
set(programs ../../bin)
set(test_programs .)
set(inputs ../../share/flow3d/inputs)
set(data data)
get_filename_component(launcher ${MPIEXEC_EXECUTABLE} NAME)
configure_file(suites.cmake.in installed/CTestTestfile.cmake @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/installed/CTestTestfile.cmake DESTINATION libexec/flow3d)
install(DIRECTORY data DESTINATION libexec/flow3d)
