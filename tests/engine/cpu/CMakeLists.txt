sateen_test(cpu_test SOURCES cpu_test.cpp LINK sateen_engine)
