# Scenes read arrays too.
sateen_library(sateen_npy SOURCES file.cpp npy.cpp LINK fmt::fmt)

sateen_library(sateen_output
  SOURCES frame_files.cpp measures.cpp parts.cpp portrait.cpp recorder.cpp report.cpp result.cpp result_folder.cpp
          conclusion.cpp safekeeping.cpp frame_log.cpp
  LINK sateen_check sateen_io sateen_render sateen_scene sateen_simulation fmt::fmt nlohmann_json::nlohmann_json)
