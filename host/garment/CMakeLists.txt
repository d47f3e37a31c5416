sateen_library(sateen_garment
  SOURCES
    curve.cpp cut.cpp cutting_plan.cpp ease.cpp level_set.cpp mannequin.cpp measurements.cpp outline.cpp panel_mesh.cpp
    pattern.cpp refine.cpp sew.cpp triangulation.cpp
  LINK sateen_io yaml-cpp::yaml-cpp)
