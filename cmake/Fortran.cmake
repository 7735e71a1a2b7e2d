# In a project that has Fortran, flow3d::fortran is the module, built by that project's compiler.
function(flow3d_add_fortran_module source)
  if(TARGET flow3d::fortran OR NOT CMAKE_Fortran_COMPILER_LOADED)
    return()
  endif()
  set(modules ${CMAKE_CURRENT_BINARY_DIR}/flow3d_modules)
  add_library(flow3d_fortran STATIC EXCLUDE_FROM_ALL ${source})
  add_library(flow3d::fortran ALIAS flow3d_fortran)
  # The folder's own options are for C++.
  set_target_properties(flow3d_fortran PROPERTIES Fortran_MODULE_DIRECTORY ${modules}
                                                  POSITION_INDEPENDENT_CODE ON COMPILE_OPTIONS "")
  target_include_directories(flow3d_fortran INTERFACE ${modules})
  target_link_libraries(flow3d_fortran INTERFACE $<LINK_ONLY:flow3d::solver>)
endfunction()
