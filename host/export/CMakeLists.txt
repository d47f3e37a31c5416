sateen_library(sateen_export
  SOURCES export.cpp footage.cpp glb.cpp glb_file.cpp glb_layout.cpp html.cpp obj_frames.cpp pictures.cpp
  LINK sateen_page sateen_drape_output sateen_output)
