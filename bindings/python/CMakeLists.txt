# The package's compiled part. pip adds the files in flow3d/; in a build folder they are linked.

if(NOT FLOW3D_BUILD_PROGRAMS)
  message(FATAL_ERROR "The Python package runs decks too, and needs FLOW3D_BUILD_PROGRAMS.")
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_folder
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG REQUIRED HINTS ${nanobind_folder})

set(package ${CMAKE_CURRENT_BINARY_DIR}/flow3d)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS module.cpp run.cpp solver.cpp)
target_compile_options(nanobind-static PRIVATE -w)
target_link_libraries(_core PRIVATE flow3d flow3d_interface)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})

if(SKBUILD)
  flow3d_install(_core . .)
else()
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/flow3d flow3d/*.py*)
  file(MAKE_DIRECTORY ${package})
  foreach(file ${sources})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/flow3d/${file} ${package}/${file} SYMBOLIC)
  endforeach()
endif()
