# sateen_fuzzer(NAME target...): NAME.cpp defines try_input (fuzz.h), and seeds/NAME holds its first inputs. With
# SATEEN_FUZZ the program NAME_fuzz is a libFuzzer target; without, it is the property test Fuzz.NAME.
if(SATEEN_FUZZ)
  sateen_library(sateen_fuzz SOURCES fuzz.cpp libfuzzer.cpp)
  target_link_options(sateen_fuzz INTERFACE -fsanitize=fuzzer)
else()
  sateen_library(sateen_fuzz SOURCES fuzz.cpp property_test.cpp)
endif()
target_compile_definitions(sateen_fuzz PUBLIC SATEEN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_custom_target(fuzzers)

function(sateen_fuzzer name)
  add_executable(${name}_fuzz ${name}.cpp)
  target_link_libraries(${name}_fuzz PRIVATE sateen_fuzz ${ARGN})
  add_dependencies(fuzzers ${name}_fuzz)
  if(NOT SATEEN_FUZZ)
    add_test(NAME Fuzz.${name} COMMAND ${name}_fuzz ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name})
  endif()
endfunction()

sateen_fuzzer(gmsh sateen_io)
