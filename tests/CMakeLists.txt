# The programs that `make sanitize` builds and runs. kernel_bench_test plays a short simulation for every kernel; the
# long ones are too slow when instrumented.
set(SATEEN_UNIT_TESTS
  check_test formats_test kernel_bench_test garment_test scene_file_test kernels_test results_test render_test scene_test untangle_test
  bvh_fuzz dxf_fuzz gltf_fuzz gmsh_fuzz measurements_fuzz npy_fuzz obj_fuzz overrides_fuzz pattern_fuzz ply_fuzz scene_fuzz
  sequence_fuzz sewing_fuzz stl_fuzz)
add_custom_target(unit_tests)
add_dependencies(unit_tests ${SATEEN_UNIT_TESTS})

file(GLOB_RECURSE lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CMakeLists.txt)
list(REMOVE_ITEM lists CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
