# The install tree, and the CPack archive of it. Both work wherever they are moved.
#
#   bin/       programs                     lib/flow3d/       the libraries that all these need
#   include/   the solver's headers         libexec/flow3d/   test programs
#   lib/       the solver and its package   share/flow3d/     decks, examples, scripts, the manual

# An old-style run path, because that one also serves the libraries' own dependencies.
add_link_options(LINKER:--disable-new-dtags)

if(SKBUILD)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()

# UP leads from DESTINATION to the top of the install tree. More arguments go to `install`.
function(flow3d_install target destination up)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH
                        "$ORIGIN/${up}/lib/flow3d;$ORIGIN/${up}/lib")
  install(TARGETS ${target} ${ARGN} RUNTIME_DEPENDENCY_SET flow3d_libraries
          RUNTIME DESTINATION ${destination} LIBRARY DESTINATION ${destination})
endfunction()

# Everything that the programs load, but for what must match the machine that runs them: the C and
# C++ libraries, MPI, and NVIDIA's driver and toolkit.
# A wheel takes only the pinned hypre, since its copy of a common library could displace a newer one
# that another Python package needs.
function(flow3d_install_libraries)
  if(SKBUILD)
    if(FLOW3D_PINNED_CHAIN AND NOT HYPRE_ROOT)
      set(kept PRE_INCLUDE_REGEXES "^libHYPRE")
    endif()
    install(RUNTIME_DEPENDENCY_SET flow3d_libraries DESTINATION lib/flow3d ${kept}
            PRE_EXCLUDE_REGEXES ".*")
    return()
  endif()
  install(RUNTIME_DEPENDENCY_SET flow3d_libraries DESTINATION lib/flow3d
          PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|util|pthread|resolv)\\.so"
                              "^lib(stdc\\+\\+|gcc_s|gomp)\\.so"
                              "^libmpi" "^libcu(da|sparse|rand|blas|solver)" "^libnv")
endfunction()

function(flow3d_install_package)
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(flow3dConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ DESTINATION include)
  install(EXPORT flow3dTargets NAMESPACE flow3d:: DESTINATION lib/cmake/flow3d)
  install(FILES ${PROJECT_SOURCE_DIR}/cmake/flow3dConfig.cmake ${PROJECT_SOURCE_DIR}/cmake/Fortran.cmake
                ${CMAKE_CURRENT_BINARY_DIR}/flow3dConfigVersion.cmake DESTINATION lib/cmake/flow3d)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/flow3d.pc.in flow3d.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/flow3d.pc DESTINATION lib/pkgconfig)
endfunction()

if(NOT PROJECT_IS_TOP_LEVEL OR SKBUILD)
  return()
endif()

install(DIRECTORY docs examples inputs DESTINATION share/flow3d)
install(FILES CHANGELOG.md DESTINATION share/flow3d)
install(PROGRAMS scripts/plot scripts/spe10-tables DESTINATION share/flow3d/scripts)

set(CPACK_GENERATOR TXZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME flow3d-${PROJECT_VERSION})
if(FLOW3D_BUILD_TESTS)
  # So that `ctest` works at the top of the unpacked archive.
  file(WRITE ${PROJECT_BINARY_DIR}/archive/CTestTestfile.cmake "subdirs(libexec/flow3d)\n")
  set(CPACK_INSTALLED_DIRECTORIES ${PROJECT_BINARY_DIR}/archive .)
endif()
include(CPack)
