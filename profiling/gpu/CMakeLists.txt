add_executable(count_launches count_launches.cpp)
target_link_libraries(count_launches PRIVATE sateen_results sateen_interpreter CLI11::CLI11 fmt::fmt)

add_executable(compare_devices compare_devices.cpp)
target_link_libraries(compare_devices PRIVATE sateen_results CLI11::CLI11 fmt::fmt)

add_executable(roofline roofline.cpp)
target_link_libraries(roofline PRIVATE sateen_options fmt::fmt)
