sateen_test(check_test SOURCES check_test.cpp LINK sateen_geometry sateen_scene)
