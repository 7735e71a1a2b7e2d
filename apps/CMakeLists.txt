add_executable(flow3d_app flow3d.cpp)
set_target_properties(flow3d_app PROPERTIES OUTPUT_NAME flow3d)
target_link_libraries(flow3d_app PRIVATE flow3d CLI11::CLI11)
flow3d_install(flow3d_app bin ..)
