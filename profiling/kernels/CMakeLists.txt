set(costs ${CMAKE_CURRENT_SOURCE_DIR}/costs.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${costs})
file(READ ${costs} json)
file(CONFIGURE OUTPUT generated/costs.inc CONTENT "R\"costs(@json@)costs\"\n" @ONLY)

sateen_library(sateen_kernel_samples SOURCES costs.cpp exercises.cpp samples.cpp tap.cpp LINK sateen_engine)
target_include_directories(sateen_kernel_samples PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_executable(kernel_bench kernel_bench.cpp peaks.cpp roofline.cpp)
target_link_libraries(kernel_bench PRIVATE sateen_kernel_samples benchmark::benchmark)

# The counting build of the kernels leans on GCC's instrumentation and on x86-64's instructions.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND CMAKE_BUILD_TYPE STREQUAL Release)
  add_executable(count_costs EXCLUDE_FROM_ALL count_costs.cpp counted_kernels.cpp footprint.cpp)
  target_link_libraries(count_costs PRIVATE sateen_kernel_samples)
  set_source_files_properties(counted_kernels.cpp PROPERTIES COMPILE_OPTIONS
    "-fsanitize=thread;--param=tsan-instrument-func-entry-exit=0;-fno-tree-vectorize;-fno-tree-loop-distribute-patterns")
  add_custom_target(kernel_costs COMMAND count_costs ${costs} COMMENT "Counting each kernel's bytes and flops" VERBATIM)
endif()
