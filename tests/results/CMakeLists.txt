sateen_test(results_test SOURCES portrait_test.cpp recorder_test.cpp LINK sateen_results)
