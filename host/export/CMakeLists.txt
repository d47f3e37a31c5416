sateen_library(sateen_export SOURCES export.cpp html.cpp pictures.cpp LINK sateen_page sateen_drape_output sateen_output)
