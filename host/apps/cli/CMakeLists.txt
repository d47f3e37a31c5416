# Every build asks git, and only a new answer touches the file.
set(commit_source ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)
add_custom_target(sateen_commit
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUT=${commit_source} -P ${CMAKE_CURRENT_SOURCE_DIR}/commit.cmake
  BYPRODUCTS ${commit_source}
  COMMENT "Noting the commit"
  VERBATIM)

add_executable(sateen_program
  batch_command.cpp bench_command.cpp check_command.cpp console.cpp drape_command.cpp export_command.cpp
  fabric_command.cpp main.cpp pattern_command.cpp progress.cpp run_command.cpp signals.cpp view_command.cpp ${commit_source})
add_dependencies(sateen_program sateen_commit sateen_layers)
target_link_libraries(sateen_program PRIVATE sateen_apps CLI11::CLI11)
set_target_properties(sateen_program PROPERTIES OUTPUT_NAME sateen RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
