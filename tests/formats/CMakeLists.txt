sateen_test(formats_test SOURCES mesh_formats_test.cpp npy_test.cpp obj_test.cpp real_meshes_test.cpp LINK sateen_scene)
