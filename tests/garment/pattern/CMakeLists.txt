sateen_test(garment_test SOURCES garment_test.cpp pattern_test.cpp LINK sateen_garment sateen_geometry)
