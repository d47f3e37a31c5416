# How the folders declare their libraries and tests.
include(GoogleTest)

# sateen_library(NAME SOURCES file... [LINK target...]): an internal static library. Its users inherit what it links.
function(sateen_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC sateen_options ${arg_LINK})
endfunction()

# sateen_test(NAME SOURCES file... [LINK target...] [QUICK pattern...]): a GoogleTest program, each of whose tests CTest
# runs on its own. With QUICK, the tests that match no pattern are labelled "slow", and the sanitizers leave them out.
function(sateen_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK;QUICK")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE sateen_options ${arg_LINK} GTest::gmock GTest::gtest_main)
  target_compile_definitions(${name} PRIVATE SATEEN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Optimising instrumented tests takes longer than running them.
  target_compile_options(${name} PRIVATE $<$<CONFIG:Sanitize>:-O0>)
  set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
  if(arg_QUICK)
    list(JOIN arg_QUICK ":" quick)
    gtest_discover_tests(${name} ${discovery} TEST_FILTER ${quick})
    gtest_discover_tests(${name} ${discovery} TEST_FILTER -${quick} PROPERTIES LABELS slow)
  else()
    gtest_discover_tests(${name} ${discovery})
  endif()
endfunction()
