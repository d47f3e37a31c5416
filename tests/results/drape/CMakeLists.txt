sateen_test(drape_output_test SOURCES drape_output_test.cpp fit_test.cpp looks_test.cpp LINK sateen_results)
