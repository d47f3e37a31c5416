# One library for each folder, which links the one before it. cmake/SateenLayers.cmake has their order.
include(SateenLayers)
include(SateenEmbedding)
add_subdirectory(engine/cpu)

# sateen_layer(FOLDER [LINK target...] [ALSO file...]): every source in the folder and below.
function(sateen_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LINK;ALSO")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/host/(apps/cli/.*|engine/cpu/kernel_table\\.cpp)$")
  sateen_library(sateen_${folder} SOURCES ${sources} ${arg_ALSO} LINK ${arg_LINK})
  target_include_directories(sateen_${folder} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
  sateen_compile_by_folder(sateen_${folder} ${sources})
endfunction()

sateen_layer(base LINK fmt::fmt TBB::tbb Iconv::Iconv)
sateen_layer(geometry LINK sateen_base Qhull::qhull_r)
target_link_libraries(sateen_geometry PRIVATE Eigen3::Eigen)
# Its sums must have one order on every processor.
set_source_files_properties(geometry/eigenpairs.cpp scene/lab/bias_strip.cpp lab/least_squares.cpp
  PROPERTIES COMPILE_DEFINITIONS EIGEN_DONT_VECTORIZE)
sateen_layer(formats LINK sateen_geometry nlohmann_json::nlohmann_json TinyGLTF::TinyGLTF)
target_link_libraries(sateen_formats PRIVATE dime)
sateen_layer(scene LINK sateen_formats)
target_link_libraries(sateen_scene PRIVATE Eigen3::Eigen)
sateen_layer(model LINK sateen_scene)
sateen_layer(engine LINK sateen_model sateen_cuda ALSO ${SATEEN_KERNEL_TABLES})
# These two make a vector of every record, and messages for all that code's checks take a quarter of its time to compile.
foreach(layer model engine)
  target_compile_options(sateen_${layer} PRIVATE $<$<CONFIG:Sanitize>:-fsanitize-undefined-trap-on-error>)
endforeach()
sateen_layer(garment LINK sateen_engine yaml-cpp::yaml-cpp meshoptimizer::meshoptimizer)
sateen_layer(results LINK sateen_garment stb)
sateen_layer(lab LINK sateen_results)
target_link_libraries(sateen_lab PRIVATE Eigen3::Eigen)
sateen_layer(apps LINK sateen_lab xxhash)
target_link_libraries(sateen_apps PRIVATE httplib::httplib)
add_subdirectory(apps/cli)

set(scenes ${PROJECT_SOURCE_DIR}/scenes)
file(GLOB examples CONFIGURE_DEPENDS ${scenes}/*.json)
file(GLOB page CONFIGURE_DEPENDS results/page/web/*.html results/page/web/*.css results/page/web/*.js ${scenes}/live/*.json)
# A mesh file would not go with the program.
sateen_embed(built_in_scenes.inc NAME_WLE UNLESS "\\.obj\"" FILES ${examples})
sateen_embed(dress.inc NAME_WLE FILES ${scenes}/garments/dress.json)
sateen_embed(assets.inc NAME FILES ${page} ${scenes}/flag.json ${scenes}/garments/dress.json)
