sateen_test(batch_test SOURCES plan_test.cpp LINK sateen_apps)
