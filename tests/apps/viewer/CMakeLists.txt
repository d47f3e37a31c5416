sateen_test(guard_test SOURCES guard_test.cpp LINK sateen_apps)
