sateen_test(garment_test SOURCES dxf_test.cpp garment_test.cpp pattern_test.cpp sewing_test.cpp LINK sateen_garment sateen_geometry)
