sateen_test(output_test SOURCES npy_test.cpp portrait_test.cpp recorder_test.cpp LINK sateen_output)
