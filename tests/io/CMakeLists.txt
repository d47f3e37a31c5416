sateen_test(io_test
  SOURCES bodies_reader_test.cpp continue_test.cpp free_bodies_reader_test.cpp obj_test.cpp panels_test.cpp
          real_meshes_test.cpp scene_errors_test.cpp scene_reader_test.cpp
          scene_writer_test.cpp mesh_formats_test.cpp mesh_repair_test.cpp
  LINK sateen_io)
