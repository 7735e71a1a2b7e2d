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

# GCC may then compute both sides of a choice, as a vector instruction must. No result changes.
set(simd_options $<$<NOT:$<BOOL:${FLOW3D_HAS_CUDA}>>:-fno-trapping-math>)

# The solver's layers. Only `kernels` targets include Kokkos, and go through the device compiler.
add_library(flow3d_solver_kernels OBJECT
  runtime/device.cpp runtime/replay.cpp
  sparse/closed_regions.cpp sparse/components.cpp sparse/import.cpp sparse/matrix.cpp
  sparse/mirrors.cpp sparse/row_statistics.cpp sparse/vector.cpp
  solvers/ilu.cpp solvers/two_stage.cpp solvers/krylov/bicgstab.cpp
  solvers/multigrid/border.cpp solvers/multigrid/coarse_solve.cpp solvers/multigrid/coarsening.cpp
  solvers/multigrid/from_csr.cpp solvers/multigrid/fused_cg.cpp solvers/multigrid/galerkin.cpp
  solvers/multigrid/matching.cpp solvers/multigrid/quality.cpp solvers/multigrid/scaling.cpp
  solvers/multigrid/smoother.cpp solvers/multigrid/transfer_kernels.cpp)
target_link_libraries(flow3d_solver_kernels PRIVATE flow3d_headers flow3d::kokkos)
target_compile_options(flow3d_solver_kernels PRIVATE ${simd_options})

add_library(flow3d_solver_host OBJECT
  core/host_loops.cpp
  runtime/arena.cpp runtime/collective.cpp runtime/failure.cpp runtime/gpu_aware.cpp
  runtime/runtime.cpp runtime/self_check.cpp
  sparse/entries.cpp sparse/halo.cpp
  solvers/general_refinement.cpp solvers/general_solver.cpp solvers/linear_solver.cpp
  solvers/null_space.cpp solvers/polynomial.cpp solvers/selection.cpp solvers/settings.cpp
  solvers/hypre/amg_choices.cpp solvers/hypre/pool.cpp
  solvers/krylov/cg.cpp solvers/krylov/gmres.cpp solvers/krylov/krylov_solver.cpp
  solvers/multigrid/across_ranks.cpp solvers/multigrid/candidate.cpp solvers/multigrid/cycle.cpp
  solvers/multigrid/host_graph.cpp solvers/multigrid/interpolation.cpp solvers/multigrid/setup.cpp
  solvers/multigrid/transfer.cpp)
target_link_libraries(flow3d_solver_host PRIVATE flow3d_headers Threads::Threads)

if(FLOW3D_HAS_HYPRE)
  target_sources(flow3d_solver_kernels PRIVATE solvers/hypre/parcsr.cpp)
  target_sources(flow3d_solver_host PRIVATE solvers/hypre/library.cpp
                 solvers/hypre/near_null_space.cpp solvers/hypre/preconditioner.cpp)
  target_link_libraries(flow3d_solver_kernels PRIVATE flow3d::hypre)
  target_link_libraries(flow3d_solver_host PRIVATE flow3d::hypre)
endif()
if(FLOW3D_HAS_CUDA)
  target_sources(flow3d_solver_host PRIVATE runtime/gpu.cpp)
  target_link_libraries(flow3d_solver_host PRIVATE CUDA::cudart)
else()
  target_sources(flow3d_solver_kernels PRIVATE solvers/multigrid/diagonals.cpp)
endif()
set(solver_layers flow3d_doctor flow3d_solver_host flow3d_solver_kernels)

include(library/Library.cmake)
if(NOT FLOW3D_BUILD_PROGRAMS)
  return()
endif()

add_library(flow3d_kernels OBJECT
  flow/assembly.cpp flow/boundary_kernels.cpp flow/connections.cpp flow/jacobian.cpp
  flow/heat/coupled.cpp flow/heat/energy.cpp flow/mimetic/kernels.cpp)
target_link_libraries(flow3d_kernels PRIVATE flow3d_headers flow3d::kokkos)
target_compile_options(flow3d_kernels PRIVATE ${simd_options})

add_library(flow3d_host OBJECT
  core/file_bytes.cpp
  runtime/launcher.cpp runtime/program.cpp runtime/termination.cpp
  sparse/element_sum.cpp sparse/few_rows.cpp
  sparse/files/amgx.cpp sparse/files/formats.cpp sparse/files/hypre.cpp sparse/files/market.cpp
  sparse/files/market_header.cpp sparse/files/petsc.cpp sparse/files/read.cpp sparse/files/text.cpp
  sparse/files/write.cpp
  solvers/initial_guess.cpp
  case/formula.cpp case/function.cpp case/shape.cpp case/table.cpp case/timeline.cpp
  mesh/box.cpp mesh/box_partition.cpp mesh/cell_tree.cpp mesh/distribute.cpp mesh/graph.cpp
  mesh/locate.cpp mesh/orientation.cpp mesh/radial.cpp mesh/sets.cpp mesh/whole_mesh.cpp
  mesh/corner_point/cells.cpp mesh/corner_point/connections.cpp mesh/corner_point/editor.cpp
  mesh/corner_point/read_grid.cpp mesh/corner_point/scanner.cpp
  deck/attributes.cpp deck/deck.cpp deck/element.cpp deck/fingerprint.cpp deck/geos_history.cpp
  deck/geos_names.cpp deck/preprocess.cpp deck/read_controls.cpp deck/read_events.cpp
  deck/read_functions.cpp deck/read_internal_mesh.cpp deck/read_mesh.cpp deck/read_outputs.cpp
  deck/read_heat.cpp deck/read_regions.cpp
  deck/read_sets.cpp deck/read_solver.cpp deck/read_specifications.cpp deck/read_table.cpp
  deck/read_wells.cpp deck/units.cpp deck/vocabulary.cpp
  flow/boundary.cpp flow/conditions.cpp flow/datum.cpp flow/equilibrium.cpp flow/fields.cpp
  flow/model.cpp flow/newton.cpp flow/pattern.cpp flow/placement.cpp flow/reservoir.cpp
  flow/sampling.cpp flow/skew.cpp flow/steady.cpp flow/velocity.cpp
  flow/heat/heat.cpp flow/heat/thermal_model.cpp flow/heat/well_heat.cpp
  flow/mimetic/elements.cpp flow/mimetic/mimetic.cpp
  flow/wells/completion.cpp flow/wells/well_index.cpp flow/wells/wellbore.cpp flow/wells/wells.cpp
  output/case_log.cpp output/deck_warnings.cpp output/final_state.cpp output/folder.cpp
  output/manifest.cpp output/plot_series.cpp output/report.cpp output/run_log.cpp
  output/snapshot.cpp output/statistics.cpp output/steps.cpp output/system_dump.cpp
  output/time_history.cpp output/twin_file.cpp output/vtu.cpp
  simulation/capacity.cpp simulation/checkpoint.cpp simulation/events.cpp simulation/input.cpp
  simulation/restart.cpp simulation/run.cpp simulation/signal_restart.cpp simulation/simulation.cpp
  simulation/solver_choice.cpp simulation/step_control.cpp simulation/stepper.cpp
  simulation/takeover.cpp simulation/triggers.cpp)
target_link_libraries(flow3d_host PRIVATE flow3d_headers pugixml::pugixml LibLZMA::LibLZMA
                      ZLIB::ZLIB nlohmann_json::nlohmann_json flow3d::muparser)

# All that the programs and the tests use. It is private to them, and shared so that Kokkos' compiler
# and link options stop here.
add_library(flow3d SHARED)
target_link_libraries(flow3d PUBLIC flow3d_headers PRIVATE ${solver_layers} flow3d_host flow3d_kernels)
flow3d_install(flow3d lib/flow3d ../..)

if(FLOW3D_ENABLE_HDF5)
  target_sources(flow3d_host PRIVATE output/hdf5_file.cpp)
  target_link_libraries(flow3d_host PRIVATE HDF5::HDF5)
endif()
if(FLOW3D_ENABLE_VTK)
  add_library(flow3d_vtk OBJECT mesh/metis.cpp
              mesh/vtk/data.cpp mesh/vtk/file.cpp mesh/vtk/read_line.cpp mesh/vtk/read_mesh.cpp
              mesh/vtk/guards/legacy.cpp mesh/vtk/guards/xml.cpp)
  target_include_directories(flow3d_vtk SYSTEM PRIVATE ${METIS_INCLUDE_DIR})
  target_link_libraries(flow3d_vtk PRIVATE flow3d_headers LibLZMA::LibLZMA ${VTK_LIBRARIES}
                        ${METIS_LIBRARY})
  target_link_libraries(flow3d PRIVATE flow3d_vtk)
endif()
if(FLOW3D_HAS_CUDA)
  flow3d_use_device_compiler(flow3d_kernels flow3d)
endif()
