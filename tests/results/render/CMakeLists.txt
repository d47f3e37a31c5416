sateen_test(render_test SOURCES render_test.cpp LINK sateen_results)
