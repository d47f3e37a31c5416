sateen_library(sateen_run
  SOURCES resumption.cpp run.cpp run_checkpoint.cpp scene_files.cpp world_run.cpp
  LINK sateen_output sateen_simulation)
