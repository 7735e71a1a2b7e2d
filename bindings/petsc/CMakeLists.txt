# libflow3d_petsc.so, which PETSc loads by its option -dll_append.

find_package(PkgConfig REQUIRED)
if(DEFINED ENV{PETSC_DIR})
  list(PREPEND CMAKE_PREFIX_PATH $ENV{PETSC_DIR}/$ENV{PETSC_ARCH} $ENV{PETSC_DIR})
endif()
pkg_search_module(PETSC REQUIRED IMPORTED_TARGET PETSc>=3.18 petsc>=3.18)

add_library(flow3d_petsc MODULE plug_in.cpp refinement.cpp)
target_link_libraries(flow3d_petsc PRIVATE flow3d::solver PkgConfig::PETSC)

# Unlike a program, it brings none of its libraries to the install: PETSc has them loaded already.
set_target_properties(flow3d_petsc PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS flow3d_petsc DESTINATION lib)
