find_package(CLI11 REQUIRED)

add_executable(flow3d-doctor flow3d-doctor.cpp)
target_link_libraries(flow3d-doctor PRIVATE flow3d_doctor CLI11::CLI11)
flow3d_install(flow3d-doctor bin ..)
if(FLOW3D_DOCTOR_ONLY)
  return()
endif()

add_executable(flow3d_app flow3d.cpp)
set_target_properties(flow3d_app PROPERTIES OUTPUT_NAME flow3d)
target_link_libraries(flow3d_app PRIVATE flow3d CLI11::CLI11)
flow3d_install(flow3d_app bin ..)

add_library(flow3d_bench OBJECT bench/bandwidth.cpp bench/bench.cpp bench/contest.cpp
            bench/problems.cpp bench/results.cpp bench/rock.cpp bench/tetrahedra.cpp bench/timing.cpp
            bench/traffic.cpp)
target_include_directories(flow3d_bench PUBLIC .)
target_link_libraries(flow3d_bench PUBLIC flow3d PRIVATE nlohmann_json::nlohmann_json)
if(FLOW3D_HAS_HYPRE)
  target_sources(flow3d_bench PRIVATE bench/hypre_peers.cpp)
  target_link_libraries(flow3d_bench PRIVATE flow3d::hypre)
endif()

add_executable(flow3d-bench flow3d-bench.cpp)
target_link_libraries(flow3d-bench PRIVATE flow3d_bench CLI11::CLI11)
flow3d_install(flow3d-bench bin ..)

add_executable(flow3d-solve flow3d-solve.cpp solve/solve.cpp)
target_include_directories(flow3d-solve PRIVATE .)
target_link_libraries(flow3d-solve PRIVATE flow3d CLI11::CLI11 nlohmann_json::nlohmann_json)
flow3d_install(flow3d-solve bin ..)

# What scripts/run builds: everything that the README calls, without the tests.
add_custom_target(programs DEPENDS flow3d_app flow3d-bench flow3d-solve flow3d-doctor)
