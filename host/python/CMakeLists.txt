# The Python package. A build folder gets it as python/sateen; a wheel takes the install component "python".
if(NOT DEFINED SATEEN_PYTHON AND PROJECT_IS_TOP_LEVEL AND Python_EXECUTABLE)
  set(SATEEN_PYTHON ON)
endif()
if(NOT SATEEN_PYTHON)
  return()
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG QUIET HINTS ${nanobind_folder})
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "Sateen: the Python package needs nanobind; run ${Python_EXECUTABLE} -m pip install nanobind, "
                      "or configure with -DSATEEN_PYTHON=OFF")
endif()

set(package ${PROJECT_BINARY_DIR}/python/sateen)
nanobind_add_module(sateen_python NB_SUPPRESS_WARNINGS
  coupling.cpp drapes.cpp engine.cpp fabrics.cpp footage.cpp foreign_arrays.cpp materials.cpp module.cpp particles.cpp
  scenes.cpp sensors.cpp states.cpp textures.cpp)
file(GLOB coupling CONFIGURE_DEPENDS coupler/*.cpp)
sateen_library(sateen_mujoco SOURCES ${coupling} LINK sateen_engine Eigen3::Eigen)
sateen_compile_by_folder(sateen_mujoco ${coupling})
# Its sums must have one order on every processor.
target_compile_definitions(sateen_mujoco PUBLIC EIGEN_DONT_VECTORIZE)
target_link_libraries(sateen_python PRIVATE sateen_lab sateen_mujoco)
set_target_properties(sateen_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Our copy of the CUDA runtime must not meet that of another extension.
  target_link_options(sateen_python PRIVATE LINKER:--exclude-libs,ALL)
endif()

nanobind_add_stub(sateen_python_stub MODULE _native OUTPUT ${package}/_native.pyi PYTHON_PATH ${package} DEPENDS sateen_python)

# Links, so that an edit of the Python needs no build.
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/sateen sateen/*)
list(REMOVE_ITEM entries __pycache__)
file(MAKE_DIRECTORY ${package}/bin)
foreach(entry IN LISTS entries)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/sateen/${entry} ${package}/${entry} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_BINARY_DIR}/sateen ${package}/bin/sateen SYMBOLIC)

if(SKBUILD)
  install(TARGETS sateen_python LIBRARY DESTINATION sateen COMPONENT python)
  install(FILES ${package}/_native.pyi DESTINATION sateen COMPONENT python)
  install(TARGETS sateen_program RUNTIME DESTINATION sateen/bin COMPONENT python)
  if(TARGET tbb)
    # Of the downloaded libraries, this one alone is shared.
    install(FILES $<TARGET_FILE:tbb> DESTINATION sateen RENAME $<TARGET_SONAME_FILE_NAME:tbb> COMPONENT python)
  endif()
endif()
