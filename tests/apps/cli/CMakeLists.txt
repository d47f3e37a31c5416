sateen_test(cli_test SOURCES bench_test.cpp cli_test.cpp drape_test.cpp program.cpp safekeeping_test.cpp
  LINK sateen_results)
target_compile_definitions(cli_test PRIVATE SATEEN_PROGRAM="$<TARGET_FILE:sateen_program>")
add_dependencies(cli_test sateen_program)
