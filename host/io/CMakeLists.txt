sateen_library(sateen_io
  SOURCES
    cloth_reader.cpp collider_reader.cpp fabric_reader.cpp field.cpp json_text.cpp mesh_library.cpp motion_reader.cpp
    obj_reader.cpp obj_writer.cpp override.cpp polygon.cpp scene_reader.cpp scene_writer.cpp text_file.cpp
    extras_reader.cpp matter_reader.cpp matter_writer.cpp torn_result.cpp
    group_reader.cpp result_reader.cpp tether_reader.cpp words.cpp
    deformation_reader.cpp gltf_character.cpp gltf_clip.cpp gltf_file.cpp sequence.cpp
    cloth_repair.cpp gmsh.cpp mesh_file.cpp mesh_repair.cpp ply_reader.cpp scanner.cpp stl_reader.cpp units.cpp
  LINK TinyGLTF::TinyGLTF sateen_npy sateen_scene nlohmann_json::nlohmann_json fmt::fmt)
