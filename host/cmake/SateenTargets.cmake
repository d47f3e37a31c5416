# How the folders declare their libraries and tests.
include(GoogleTest)

# Optimising the tests' own code takes longer than running it.
set(SATEEN_TEST_OPTIMISATION $<$<CONFIG:Release>:-O1> $<$<CONFIG:Sanitize>:-O0>)

# So does optimising instrumented host code. The kernels, where a simulation's time goes, are not such a library.
# Checks of addresses compile faster as calls than in line.
set(SATEEN_LIBRARY_OPTIMISATION $<$<CONFIG:Sanitize>:-O0>
  $<$<AND:$<CONFIG:Sanitize>,$<CXX_COMPILER_ID:GNU>>:--param=asan-instrumentation-with-call-threshold=0>)

# In the tests, and under the sanitizers, much of the build's time would go to reading the same headers again.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND SATEEN_TESTS)
  set(standard_headers
    <algorithm> <cmath> <filesystem> <fstream> <functional> <map> <memory> <numeric> <optional> <set> <span> <sstream>)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/common_headers.cpp CONTENT "int main() {}\n")
  add_executable(sateen_test_headers ${PROJECT_BINARY_DIR}/common_headers.cpp)
  target_link_libraries(sateen_test_headers PRIVATE sateen_options GTest::gmock)
  target_precompile_headers(sateen_test_headers PRIVATE ${standard_headers} <random> <gmock/gmock.h>)
  target_compile_options(sateen_test_headers PRIVATE ${SATEEN_TEST_OPTIMISATION})
  if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
    add_library(sateen_library_headers OBJECT ${PROJECT_BINARY_DIR}/common_headers.cpp)
    target_link_libraries(sateen_library_headers PRIVATE sateen_options)
    target_precompile_headers(sateen_library_headers PRIVATE ${standard_headers})
    target_compile_options(sateen_library_headers PRIVATE ${SATEEN_LIBRARY_OPTIMISATION})
  endif()
endif()

function(sateen_reuse_headers name headers)
  if(TARGET ${headers})
    target_precompile_headers(${name} REUSE_FROM ${headers})
  endif()
endfunction()

# sateen_library(NAME SOURCES file... [LINK target...]): an internal static library. Its users inherit what it links.
function(sateen_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC sateen_options ${arg_LINK})
  target_compile_options(${name} PRIVATE ${SATEEN_LIBRARY_OPTIMISATION})
  sateen_reuse_headers(${name} sateen_library_headers)
endfunction()

# The sources of a folder share most of their headers and templates, so as one unit they compile in half the time. Their
# private names must then differ.
option(SATEEN_UNITY "Compile the library's sources folder by folder" ON)
function(sateen_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SATEEN_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name})
  endforeach()
endfunction()

# The label of a test program's tests: "unit" if tests/CMakeLists.txt lists it, and otherwise "system".
function(sateen_label program result)
  if(program IN_LIST SATEEN_UNIT_TESTS)
    set(${result} unit PARENT_SCOPE)
  else()
    set(${result} system PARENT_SCOPE)
  endif()
endfunction()

# sateen_test(NAME SOURCES file... [LINK target...]): a GoogleTest program, each of whose tests CTest runs on its own.
function(sateen_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE sateen_options ${arg_LINK} GTest::gmock GTest::gtest_main)
  target_compile_definitions(${name} PRIVATE SATEEN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${name} PRIVATE ${SATEEN_TEST_OPTIMISATION})
  sateen_reuse_headers(${name} sateen_test_headers)
  sateen_label(${name} label)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES LABELS ${label})
endfunction()
