sateen_library(sateen_model
  SOURCES binding_arrays.cpp clusters.cpp collider_table.cpp colouring.cpp layout.cpp model.cpp
          particle_radii.cpp patch_arrays.cpp patch_stiffness.cpp patch_weights.cpp plate.cpp start.cpp surface.cpp
          topology.cpp triangle_arrays.cpp vertex_fabrics.cpp wind_arrays.cpp
          body_arrays.cpp body_surface.cpp guides.cpp rigid_arrays.cpp matter.cpp matter_arrays.cpp tearing.cpp
  LINK sateen_scene sateen_untangle fmt::fmt TBB::tbb)
