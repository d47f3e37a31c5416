sateen_library(sateen_render
  SOURCES beads.cpp facets.cpp framing.cpp png.cpp raster.cpp render.cpp shadow_map.cpp
  LINK TBB::tbb stb)
