# In a project that has Fortran, flow3d::fortran is the module, built by that project's compiler.
function(flow3d_add_fortran_module source)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(TARGET flow3d::fortran OR NOT Fortran IN_LIST languages)
    return()
  endif()
  set(modules ${CMAKE_CURRENT_BINARY_DIR}/flow3d_modules)
  add_library(flow3d_fortran STATIC EXCLUDE_FROM_ALL ${source})
  add_library(flow3d::fortran ALIAS flow3d_fortran)
  set_target_properties(flow3d_fortran PROPERTIES Fortran_MODULE_DIRECTORY ${modules}
                                                  POSITION_INDEPENDENT_CODE ON)
  target_include_directories(flow3d_fortran INTERFACE ${modules})
  target_link_libraries(flow3d_fortran PRIVATE flow3d::solver)
endfunction()
