sateen_library(sateen_drape_output
  SOURCES drape_job.cpp drape_recorder.cpp fit.cpp garmentcode.cpp inspection.cpp ply.cpp rings.cpp stored_drape.cpp wardrobe.cpp
  LINK sateen_drape)
