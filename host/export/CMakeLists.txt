sateen_library(sateen_export SOURCES export.cpp pictures.cpp LINK sateen_drape_output sateen_output)
