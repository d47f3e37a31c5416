sateen_test(drape_test
  SOURCES drape_test.cpp construction_test.cpp fitting_test.cpp wear_test.cpp
  LINK sateen_results sateen_checked_cuda nlohmann_json::nlohmann_json)
