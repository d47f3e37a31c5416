sateen_library(sateen_sensors SOURCES arguments.cpp batch.cpp looks.cpp mesh_store.cpp sensors.cpp snapshot.cpp winding.cpp
  LINK sateen_simulation)
