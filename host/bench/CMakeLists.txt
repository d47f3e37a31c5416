# The files of scenes/ become initialisers of a C++ array, so that the program finds them wherever it is installed.
file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenes/*.json)
set(dress ${PROJECT_SOURCE_DIR}/scenes/garments/dress.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scenes} ${dress})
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
file(READ ${dress} json)
file(CONFIGURE OUTPUT generated/dress.inc CONTENT "R\"pattern(@json@)pattern\"\n" @ONLY)

sateen_library(sateen_bench
  SOURCES built_in_scenes.cpp cases.cpp comparison.cpp exact_answers.cpp machine.cpp measure_drape.cpp measure_scene.cpp
    measurement.cpp results.cpp table.cpp
  LINK sateen_drape_output)
target_include_directories(sateen_bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
