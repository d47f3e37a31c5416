# The page and the built-in scenes become initialisers of a C++ array, so that the program needs no file beside it.
file(GLOB assets CONFIGURE_DEPENDS page/*.html page/*.css page/*.js ${PROJECT_SOURCE_DIR}/scenes/live/*.json)
list(APPEND assets ${PROJECT_SOURCE_DIR}/scenes/flag.json ${PROJECT_SOURCE_DIR}/scenes/garments/dress.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
set(initialisers "")
foreach(asset IN LISTS assets)
  get_filename_component(name ${asset} NAME)
  file(READ ${asset} text)
  string(APPEND initialisers "{\"${name}\", R\"asset(${text})asset\"},\n")
endforeach()
file(CONFIGURE OUTPUT generated/assets.inc CONTENT "@initialisers@" @ONLY)

sateen_library(sateen_page
  SOURCES assets.cpp frame_packet.cpp mesh_packet.cpp packet.cpp page.cpp playback.cpp
  LINK sateen_model sateen_output)
target_include_directories(sateen_page PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

sateen_library(sateen_viewer
  SOURCES guard.cpp hand.cpp live.cpp live_scenes.cpp request.cpp server.cpp
  LINK sateen_page sateen_drape_output sateen_simulation)
target_link_libraries(sateen_viewer PRIVATE httplib::httplib)
