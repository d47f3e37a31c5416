sateen_library(sateen_scene
  SOURCES deformation.cpp groups.cpp jacobi.cpp mass.cpp placement.cpp presets.cpp rigid_fit.cpp shapes.cpp
          elements.cpp tetrahedra.cpp
  LINK Qhull::qhull_r)
