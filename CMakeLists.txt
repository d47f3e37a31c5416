cmake_minimum_required(VERSION 3.22)
project(sateen VERSION 0.1.0 DESCRIPTION "A cloth engine for GPUs and CPUs" LANGUAGES CXX)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/host/cmake)
option(SATEEN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SATEEN_FUZZ "Instrument the libraries for libFuzzer, and link the targets in tests/fuzz to it" OFF)

include(SateenCompiler)
include(SateenCuda)
include(SateenDependencies)
include(SateenTargets)

add_subdirectory(cuda)
add_subdirectory(host)
include(SateenPackage)
add_subdirectory(host/python)

if(SATEEN_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(EXISTS ${PROJECT_SOURCE_DIR}/profiling/CMakeLists.txt)
    add_subdirectory(profiling)
  endif()
endif()
