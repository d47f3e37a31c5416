sateen_test(scene_test SOURCES mass_test.cpp placement_test.cpp presets_test.cpp shapes_test.cpp LINK sateen_scene)
