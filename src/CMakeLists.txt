configure_file(core/config.hpp.in core/config.hpp)
configure_file(core/config.cpp.in core/config.cpp)

# The two layers that know nothing of Kokkos, MPI or CUDA, and make up flow3d-doctor.
add_library(flow3d_doctor OBJECT
  ${CMAKE_CURRENT_BINARY_DIR}/core/config.cpp core/files.cpp core/log.cpp core/text.cpp
  doctor/binary.cpp doctor/caveats.cpp doctor/code.cpp doctor/diagnosis.cpp doctor/elf.cpp
  doctor/fatbin.cpp doctor/json.cpp doctor/library.cpp doctor/objects.cpp doctor/owners.cpp
  doctor/platform.cpp doctor/program.cpp doctor/report.cpp doctor/search.cpp doctor/text.cpp)
target_include_directories(flow3d_doctor PUBLIC . ../include ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(flow3d_doctor SYSTEM PRIVATE ${ELF_INCLUDE_DIR})
target_link_libraries(flow3d_doctor PUBLIC fmt::fmt
                      PRIVATE ${ELF_LIBRARY} ${CMAKE_DL_LIBS} nlohmann_json::nlohmann_json)
if(FLOW3D_DOCTOR_ONLY)
  return()
endif()

add_library(flow3d_headers INTERFACE)
target_include_directories(flow3d_headers INTERFACE . ../include ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(flow3d_headers INTERFACE MPI::MPI_CXX fmt::fmt)

# The solver's layers. Only `kernels` targets include Kokkos, and go through the device compiler.
add_library(flow3d_solver_kernels OBJECT
  runtime/device.cpp
  sparse/closed_regions.cpp sparse/components.cpp sparse/import.cpp sparse/matrix.cpp
  sparse/spmv.cpp sparse/survey.cpp sparse/vector.cpp
  solvers/multigrid/aggregates.cpp solvers/multigrid/border_kernels.cpp
  solvers/multigrid/contraction.cpp solvers/multigrid/conversion.cpp solvers/multigrid/dense.cpp
  solvers/multigrid/diagonal.cpp solvers/multigrid/fused_cg.cpp solvers/multigrid/inversion.cpp
  solvers/multigrid/level.cpp solvers/multigrid/network.cpp solvers/multigrid/pairs.cpp
  solvers/multigrid/pattern.cpp
  solvers/preconditioners/ilu.cpp)
target_link_libraries(flow3d_solver_kernels PRIVATE flow3d_headers flow3d::kokkos)

add_library(flow3d_solver_host OBJECT
  core/host_loops.cpp
  runtime/arena.cpp runtime/collective.cpp runtime/failure.cpp runtime/gpu_aware.cpp
  runtime/runtime.cpp runtime/self_check.cpp
  sparse/distribution.cpp sparse/halo.cpp
  solvers/choice.cpp solvers/defect_correction.cpp solvers/general_solver.cpp
  solvers/kokkos_iteration.cpp solvers/ladder.cpp solvers/linear_solver.cpp solvers/settings.cpp
  solvers/singularity.cpp
  solvers/hypre/amg_choices.cpp solvers/hypre/pool.cpp
  solvers/multigrid/border.cpp solvers/multigrid/cycle.cpp solvers/multigrid/hierarchy.cpp
  solvers/multigrid/iteration.cpp solvers/multigrid/replica.cpp
  solvers/krylov/bicgstab.cpp solvers/krylov/cg.cpp solvers/krylov/gmres.cpp
  solvers/preconditioners/levels.cpp solvers/preconditioners/polynomial.cpp)
target_link_libraries(flow3d_solver_host PRIVATE flow3d_headers Threads::Threads)

if(FLOW3D_HAS_HYPRE)
  target_sources(flow3d_solver_kernels PRIVATE solvers/hypre/parcsr.cpp)
  target_sources(flow3d_solver_host PRIVATE solvers/hypre/iteration.cpp solvers/hypre/library.cpp
                 solvers/hypre/preconditioner.cpp)
  target_link_libraries(flow3d_solver_kernels PRIVATE flow3d::hypre)
  target_link_libraries(flow3d_solver_host PRIVATE flow3d::hypre)
endif()
if(FLOW3D_HAS_CUDA)
  target_sources(flow3d_solver_host PRIVATE runtime/gpu.cpp)
  target_link_libraries(flow3d_solver_host PRIVATE CUDA::cudart)
endif()
set(solver_layers flow3d_doctor flow3d_solver_host flow3d_solver_kernels)

include(library/Library.cmake)
if(NOT FLOW3D_BUILD_PROGRAMS)
  return()
endif()

add_library(flow3d_kernels OBJECT
  sparse/local_products.cpp
  flow/assembly.cpp flow/columns.cpp flow/connections.cpp flow/jacobian.cpp flow/openings.cpp)
target_link_libraries(flow3d_kernels PRIVATE flow3d_headers flow3d::kokkos)

add_library(flow3d_host OBJECT
  core/file_bytes.cpp
  grid/graph.cpp grid/grid.cpp grid/orientation.cpp grid/polyhedron.cpp
  deck/attributes.cpp deck/case.cpp deck/element.cpp deck/fingerprint.cpp deck/formula.cpp
  deck/function.cpp deck/geos_history.cpp deck/geos_names.cpp deck/numbers.cpp deck/preprocess.cpp
  deck/read_aquifer.cpp deck/read_controls.cpp
  deck/read_events.cpp deck/read_functions.cpp deck/read_geometry.cpp deck/read_linear_solver.cpp
  deck/read_mesh.cpp deck/read_models.cpp deck/read_objects.cpp deck/read_outputs.cpp
  deck/read_regions.cpp deck/read_solver.cpp deck/read_specifications.cpp deck/read_table.cpp
  deck/read_trajectory.cpp deck/read_vtk.cpp deck/read_wells.cpp
  deck/shape.cpp deck/table.cpp deck/timeline.cpp deck/units.cpp deck/vocabulary.cpp
  runtime/launcher.cpp runtime/program.cpp runtime/termination.cpp
  sparse/entries.cpp sparse/few_rows.cpp sparse/products.cpp
  sparse/files/amgx.cpp sparse/files/formats.cpp sparse/files/hypre.cpp sparse/files/market.cpp
  sparse/files/market_header.cpp sparse/files/petsc.cpp sparse/files/read.cpp sparse/files/text.cpp
  sparse/files/write.cpp
  solvers/guesses.cpp solvers/sequence_solver.cpp
  mesh/cartesian.cpp mesh/cell_tree.cpp mesh/locate.cpp mesh/partition.cpp mesh/sets.cpp
  mesh/unstructured.cpp
  flow/boundary.cpp flow/completion.cpp flow/conditions.cpp flow/datum.cpp flow/equilibrium.cpp
  flow/fields.cpp flow/layout.cpp flow/model.cpp flow/newton.cpp flow/pattern.cpp
  flow/reservoir.cpp flow/skew.cpp flow/table_range.cpp flow/term.cpp flow/well_index.cpp
  flow/wellbore.cpp flow/wells.cpp
  output/final_state.cpp output/folder.cpp output/manifest.cpp output/plot_series.cpp
  output/report.cpp
  output/snapshot.cpp output/statistics.cpp output/steps.cpp output/system_dump.cpp
  output/time_history.cpp output/twin_file.cpp output/vtu.cpp
  simulation/capacity.cpp simulation/case_log.cpp simulation/checkpoint.cpp
  simulation/error_control.cpp simulation/events.cpp simulation/input.cpp simulation/rescue.cpp
  simulation/restart.cpp simulation/run.cpp simulation/run_log.cpp simulation/simulation.cpp
  simulation/slips.cpp simulation/solver_choice.cpp simulation/step_control.cpp
  simulation/stepper.cpp simulation/takeover.cpp simulation/triggers.cpp
  bench/bandwidth.cpp bench/bench.cpp bench/contest.cpp bench/problems.cpp bench/renumber.cpp
  bench/results.cpp bench/rock.cpp bench/stored_problem.cpp bench/tetrahedra.cpp bench/timing.cpp
  tool/solve.cpp)
target_link_libraries(flow3d_host PRIVATE flow3d_headers pugixml::pugixml LibLZMA::LibLZMA
                      ZLIB::ZLIB nlohmann_json::nlohmann_json flow3d::muparser)

# All that the programs and the tests use. It is private to them, and shared so that Kokkos' compiler
# and link options stop here.
add_library(flow3d SHARED)
target_link_libraries(flow3d PUBLIC flow3d_headers PRIVATE ${solver_layers} flow3d_host flow3d_kernels)
flow3d_install(flow3d lib/flow3d ../..)

if(FLOW3D_HAS_HYPRE)
  target_sources(flow3d_host PRIVATE solvers/hypre/products.cpp bench/hypre_peers.cpp)
  target_link_libraries(flow3d_host PRIVATE flow3d::hypre)
endif()
if(FLOW3D_ENABLE_HDF5)
  target_sources(flow3d_host PRIVATE output/hdf5_file.cpp)
  target_link_libraries(flow3d_host PRIVATE HDF5::HDF5)
endif()
if(FLOW3D_ENABLE_VTK)
  add_library(flow3d_vtk OBJECT grid/metis.cpp grid/vtk_data.cpp grid/vtk_file.cpp grid/vtk_grid.cpp
              grid/vtk_legacy.cpp grid/vtk_line.cpp grid/vtu_reader.cpp)
  target_include_directories(flow3d_vtk SYSTEM PRIVATE ${METIS_INCLUDE_DIR})
  target_link_libraries(flow3d_vtk PRIVATE flow3d_headers LibLZMA::LibLZMA ${VTK_LIBRARIES}
                        ${METIS_LIBRARY})
  target_link_libraries(flow3d PRIVATE flow3d_vtk)
endif()
if(FLOW3D_HAS_CUDA)
  flow3d_use_device_compiler(flow3d_kernels flow3d)
endif()
