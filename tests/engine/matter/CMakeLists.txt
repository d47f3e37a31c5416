sateen_test(matter_test
  SOURCES changes_test.cpp damage_test.cpp elastic_test.cpp files_test.cpp spheres_test.cpp
  LINK sateen_test_support sateen_checked_cuda sateen_apps)
