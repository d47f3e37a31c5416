# The files of scenes/ become initialisers of a C++ array, so that the program finds them wherever it is installed.
file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scenes})
set(initialisers "")
foreach(scene IN LISTS scenes)
  get_filename_component(name ${scene} NAME_WLE)
  file(READ ${scene} json)
  # A mesh file would not go with the program.
  if(NOT json MATCHES "\\.obj\"")
    string(APPEND initialisers "{\"${name}\", R\"scene(${json})scene\"},\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT generated/built_in_scenes.inc CONTENT "@initialisers@" @ONLY)

add_executable(sateen_program
  batch_command.cpp
  bench_command.cpp bench_json.cpp bench_table.cpp built_in_scenes.cpp check_command.cpp console.cpp drape_command.cpp
  export_command.cpp main.cpp measurement.cpp progress.cpp run_command.cpp signals.cpp view_command.cpp)
target_include_directories(sateen_program PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(sateen_program PRIVATE sateen_run sateen_export sateen_drape_output sateen_simulation sateen_output CLI11::CLI11)
target_link_libraries(sateen_program PRIVATE sateen_batch)
set_target_properties(sateen_program PROPERTIES OUTPUT_NAME sateen RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(sateen_program PRIVATE sateen_viewer)
