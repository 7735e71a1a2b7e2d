# The install tree, and the CPack archive of it. Both work wherever they are moved.
#
#   bin/       programs          libexec/flow3d/   test programs
#   lib/       their libraries   share/flow3d/     decks, scripts and the manual

# An old-style run path, because that one also serves the libraries' own dependencies.
add_link_options(LINKER:--disable-new-dtags)

# UP leads from DESTINATION to the top of the install tree.
function(flow3d_install target destination up)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN/${up}/lib)
  install(TARGETS ${target} RUNTIME_DEPENDENCY_SET flow3d_libraries
          RUNTIME DESTINATION ${destination} LIBRARY DESTINATION ${destination})
endfunction()

# Everything that the programs load, but for what must match the machine that runs them: the C and
# C++ libraries, MPI, and NVIDIA's driver and toolkit.
function(flow3d_install_libraries)
  install(RUNTIME_DEPENDENCY_SET flow3d_libraries DESTINATION lib
          PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|util|pthread|resolv)\\.so"
                              "^lib(stdc\\+\\+|gcc_s|gomp)\\.so"
                              "^libmpi" "^libcu(da|sparse|rand|blas|solver)" "^libnv")
endfunction()

install(DIRECTORY docs inputs DESTINATION share/flow3d)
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
