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

add_executable(flow3d-bench flow3d-bench.cpp)
target_link_libraries(flow3d-bench PRIVATE flow3d CLI11::CLI11)
flow3d_install(flow3d-bench bin ..)

add_executable(flow3d-solve flow3d-solve.cpp)
target_link_libraries(flow3d-solve PRIVATE flow3d CLI11::CLI11)
flow3d_install(flow3d-solve bin ..)

# What scripts/run builds: everything that the README calls, without the tests.
add_custom_target(programs DEPENDS flow3d_app flow3d-bench flow3d-solve flow3d-doctor)
