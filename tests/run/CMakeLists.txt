sateen_test(run_test SOURCES resume_test.cpp sections_test.cpp LINK sateen_run)
