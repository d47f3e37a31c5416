sateen_test(run_test SOURCES resume_test.cpp sections_test.cpp LINK sateen_apps sateen_checked_cuda)
