sateen_library(sateen_drape
  SOURCES arrange.cpp body_distance.cpp drape.cpp dresser.cpp figure.cpp holds.cpp stager.cpp stance.cpp stand_in.cpp wear.cpp
  LINK sateen_garment sateen_output sateen_simulation sateen_untangle meshoptimizer::meshoptimizer)
